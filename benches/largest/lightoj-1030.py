"""100 caves of 100 places."""

from random import Random

rng = Random(1)
print(100)
for _ in range(100):
    print("\n100")
    print(*(rng.randint(1, 1000) for _ in range(100)))
