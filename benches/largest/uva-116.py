"""200 cases of 10 by 100, with few different numbers, so that many ways tie."""

from random import Random

rng = Random(1)
for _ in range(200):
    print(10, 100)
    for _ in range(10):
        print(*(rng.randint(-2, 5) for _ in range(100)))
