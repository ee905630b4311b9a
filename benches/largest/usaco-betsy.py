"""The largest town."""

print(7)
