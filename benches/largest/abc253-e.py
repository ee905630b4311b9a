"""The longest sequences of the most values, with a small least difference."""

print(1000, 5000, 37)
