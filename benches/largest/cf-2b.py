"""1000 by 1000 numbers with many factors 2 and 5, and no 0."""

from random import Random

N = 1000
rng = Random(1)
numbers = [2**twos * 5**fives * rest for twos in range(13) for fives in range(7) for rest in (1, 3)]
print(N)
for _ in range(N):
    print(*rng.choices(numbers, k=N))
