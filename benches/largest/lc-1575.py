"""100 cities as close together as they can be, and the most fuel."""

from random import Random

rng = Random(1)
print(str(rng.sample(range(1, 101), 100)).replace(" ", ""))
print(rng.randint(0, 99), rng.randint(0, 99), 200, sep="\n")
