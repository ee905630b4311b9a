"""A tile of 100 by 100 random risks."""

from random import Random

rng = Random(1)
for _ in range(100):
    print("".join(rng.choices("123456789", k=100)))
