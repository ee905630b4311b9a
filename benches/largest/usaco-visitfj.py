"""100 by 100 fields, where a move costs little beside the grass."""

from random import Random

rng = Random(1)
print(100, 3)
for _ in range(100):
    print(*(rng.randint(0, 10**5) for _ in range(100)))
