"""141 by 141 random losses."""

from random import Random

rng = Random(1)
for _ in range(141):
    print("".join(rng.choices("123456789", k=141)))
