"""A triangle of 100 rows."""

from random import Random

rng = Random(1)
for row in range(1, 101):
    print(*(f"{rng.randint(0, 99):02}" for _ in range(row)))
