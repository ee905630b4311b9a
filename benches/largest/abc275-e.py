"""The most squares, faces and spins."""

print(1000, 10, 1000)
