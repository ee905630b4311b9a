"""100 cases, of every length."""

print(100)
for case in range(100):
    print(14 - case % 14)
