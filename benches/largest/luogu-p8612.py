"""50 by 50 random values, of which 12 are to be taken."""

from random import Random

rng = Random(1)
print(50, 50, 12)
for _ in range(50):
    print(*(rng.randint(0, 12) for _ in range(50)))
