"""500 by 500, numbered along one path that winds through every cell."""

N = 500
print(N)
for row in range(N):
    numbers = range(row * N + 1, (row + 1) * N + 1)
    print(*(numbers if row % 2 else reversed(numbers)))
