"""1000 rectangles with a short side below 18, and a long one near the most whose answer fits 32 bits."""

from bisect import bisect_left
from math import comb
from random import Random

rng = Random(1)
for case in range(1000):
    short = case % 18
    longest = bisect_left(range(2**32), 2**32, key=lambda side: comb(side + short, short)) - 1
    print(*rng.sample([rng.randint((longest + 1) // 2, longest), short], 2))
print(0, 0)
