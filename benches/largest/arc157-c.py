"""2000 by 2000, two thirds of it Y."""

from random import Random

N = 2000
rng = Random(1)
print(N, N)
for _ in range(N):
    print("".join(rng.choices("XYY", k=N)))
