"""500 by 500, with a mirror on a fifth of the cells."""

from random import Random

rng = Random(1)
mirror = [[int(rng.random() < 0.2) for _ in range(500)] for _ in range(500)]
mirror[0][0] = mirror[-1][-1] = 0
print(str(mirror).replace(" ", ""))
