"""30 by 30, with numbers that all differ, and K about half of a path."""

from random import Random

rng = Random(1)
print(30, 30, 29)
for _ in range(30):
    print(*(rng.randint(1, 10**9) for _ in range(30)))
