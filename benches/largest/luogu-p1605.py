"""The largest maze, with its one wall in a corner."""

print("5 5 1\n1 1 5 5\n1 5")
