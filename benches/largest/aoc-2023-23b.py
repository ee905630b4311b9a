"""141 by 141, with 6 by 6 junctions that winding corridors join, as in the puzzle's own inputs."""

from itertools import pairwise, product
from random import Random

JUNCTIONS, GAP, MARGIN = 6, 26, 5
N = (JUNCTIONS - 1) * GAP + 2 * MARGIN + 1
rng = Random(1)
board = [["#"] * N for _ in range(N)]


def dig(corners: list[tuple[int, int]]) -> None:
    for (a, b), (c, d) in pairwise(corners):
        for row, column in product(range(min(a, c), max(a, c) + 1), range(min(b, d), max(b, d) + 1)):
            board[row][column] = "."


def corridor(row: int, column: int) -> list[tuple[int, int]]:
    """The corners of a way from this junction to the next on its right."""
    corners = [(row, column)]
    for bend in range(5, 22, 2):
        aside = rng.randint(-3, 3) if bend < 21 else 0
        corners += [(corners[-1][0], column + bend), (row + aside, column + bend)]
    return [*corners, (row, column + GAP)]


for line, place in product(range(JUNCTIONS), range(JUNCTIONS - 1)):
    junction = (MARGIN + line * GAP, MARGIN + place * GAP)
    dig(corridor(*junction))
    dig([(column, row) for row, column in corridor(*junction)])

entrance = [(0, 1), (MARGIN, 1), (MARGIN, MARGIN)]
dig(entrance)
dig([(N - 1 - row, N - 1 - column) for row, column in entrance])
for cells in board:
    print("".join(cells))
