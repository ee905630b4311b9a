"""The longest time, at a depth from which the flea can reach the surface."""

print(20, 63)
