"""A side of a million, and 1000 traps that one path could all visit."""

from random import Random

N, TRAPS = 10**6, 1000
rng = Random(1)
rows, columns = (sorted(rng.sample(range(2, N), TRAPS)) for _ in range(2))
print(N, TRAPS)
for row, column in zip(rows, columns, strict=True):
    print(row, column)
