"""1000 by 1000, half of it walls, from corner to corner."""

from random import Random

N = 1000
rng = Random(1)
board = [rng.choices(".#", [1, 1], k=N) for _ in range(N)]
board[0][0] = board[-1][-1] = "."
print(f"{N} {N}\n1 1\n{N} {N}")
for row in board:
    print("".join(row))
