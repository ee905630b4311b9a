"""50 by 50 random numbers, with 0 in both corners."""

from random import Random

N = 50
rng = Random(1)
numbers = [0, *(rng.randint(0, 100) for _ in range(N * N - 2)), 0]
print(N, N)
for row in range(N):
    print(*numbers[row * N : (row + 1) * N])
