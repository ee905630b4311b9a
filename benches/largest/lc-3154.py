"""A stair that takes 29 jumps, with half of the possible steps down."""

print(2**29 - 15)
