"""A maze of 141 by 141 that is dug depth first, with further walls knocked out so that it has loops."""

from random import Random

N = 141
rng = Random(1)
board = [["#"] * N for _ in range(N)]
board[1][1] = "."
trail = [(1, 1)]
while trail:
    row, column = trail[-1]
    beyond = [(row, column + 2), (row + 2, column), (row, column - 2), (row - 2, column)]
    if undug := [(r, c) for r, c in beyond if 0 < r < N and 0 < c < N and board[r][c] == "#"]:
        r, c = rng.choice(undug)
        board[(row + r) // 2][(column + c) // 2] = board[r][c] = "."
        trail.append((r, c))
    else:
        trail.pop()

for _ in range(N * N // 6):
    row, column = rng.randint(1, N - 2), rng.randint(1, N - 2)
    if (row + column) % 2:
        board[row][column] = "."
board[-2][1], board[1][-2] = "S", "E"
for cells in board:
    print("".join(cells))
