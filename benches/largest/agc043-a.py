"""100 by 100 random colours."""

from random import Random

rng = Random(1)
print(100, 100)
for _ in range(100):
    print("".join(rng.choices(".#", k=100)))
