"""The most pupils and passes."""

print(30, 30)
