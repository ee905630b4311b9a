"""The largest square, on which a day costs more than a cell gives on average."""

from random import Random

N, TOP = 447, 10**9
rng = Random(1)
print(N, N)
for _ in range(N):
    print(*(rng.randint(1, TOP) for _ in range(N)))
print(*(rng.randint(TOP // 2, TOP) for _ in range(2 * N - 1)))
