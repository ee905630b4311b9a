"""The most moves, with four different chances."""

print(14, 23, 29, 31, 17)
