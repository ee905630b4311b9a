"""200,000 squares, each with a die that may reach the last."""

from random import Random

N = 200_000
rng = Random(1)
print(N)
print(*(rng.randint(1, N - square) for square in range(1, N)))
