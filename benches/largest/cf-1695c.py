"""One case of 1000 by 999, whose paths have an even number of cells."""

from random import Random

rng = Random(1)
print("1\n1000 999")
for _ in range(1000):
    print(*rng.choices(["1", "-1"], k=999))
