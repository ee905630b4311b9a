"""3000 by 3000, with a wall on about one cell in a hundred."""

from random import Random

N = 3000
rng = Random(1)
board = [["."] * N for _ in range(N)]
for row in board:
    for _ in range(30):
        row[rng.randint(0, N - 1)] = "#"
board[0][0] = board[-1][-1] = "."
print(N, N)
for row in board:
    print("".join(row))
