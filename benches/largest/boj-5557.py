"""100 numbers, the last of a parity that the others can reach."""

from random import Random

rng = Random(1)
numbers = [rng.randint(3, 9) for _ in range(99)]
print(100)
print(*numbers, 4 + sum(numbers) % 2)
