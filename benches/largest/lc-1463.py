"""70 by 70 random numbers of cherries."""

from random import Random

rng = Random(1)
print(str([[rng.randint(0, 100) for _ in range(70)] for _ in range(70)]).replace(" ", ""))
