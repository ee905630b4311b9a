"""30 by 30, nearly all water, from corner to corner."""

from random import Random

N = 30
rng = Random(1)
pond = rng.choices([0, 1, 2], [20, 2, 1], k=N * N)
pond[0], pond[-1] = 3, 4
print(N, N)
for row in range(N):
    print(*pond[row * N : (row + 1) * N])
