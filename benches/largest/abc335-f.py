"""200,000 cells, with short, middling and long hops."""

from random import Random

N = 200_000
rng = Random(1)
print(N)
print(1, *(rng.randint(1, rng.choice([3, 30, 600])) for _ in range(N - 1)))
