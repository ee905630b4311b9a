"""80 by 80 random numbers."""

from random import Random

rng = Random(1)
for _ in range(80):
    print(*(rng.randint(1, 9999) for _ in range(80)), sep=",")
