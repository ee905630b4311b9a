"""50 cases of 30 by 30, with one crossing in eight blocked."""

from random import Random

N = 30
rng = Random(1)
print(50)
for _ in range(50):
    print(f"\n{N} {N}")
    for row in range(1, N + 1):
        blocked = [column for column in range(1, N + 1) if rng.randint(0, 7) == 0]
        print(row, *(column for column in blocked if (row, column) not in ((1, 1), (N, N))))
