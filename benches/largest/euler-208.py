"""The problem's own 70 arcs."""

print(70)
