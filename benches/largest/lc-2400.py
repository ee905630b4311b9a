"""The most steps, between two near points."""

print(500, 520, 1000, sep="\n")
