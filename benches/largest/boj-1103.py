"""50 by 50 short jumps without a hole, so that the coin can go on for ever."""

from random import Random

rng = Random(1)
print(50, 50)
for row in range(50):
    jumps = rng.choices("112233", k=50)
    if row == 0:
        jumps[0] = str(rng.randint(1, 2))
    print("".join(jumps))
