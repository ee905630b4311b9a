"""3000 by 3000, where half of the cells lead either way."""

from random import Random

N = 3000
rng = Random(1)
print(N, N)
for _ in range(N - 1):
    print("".join(rng.choices("ESBB", k=N - 1)) + "S")
print("E" * (N - 1) + "X")
