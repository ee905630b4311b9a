"""100,000 stairs, of which about a quarter are broken, never two in a row."""

from random import Random

N = 10**5
rng = Random(1)
broken = [stair for stair in range(2, N, 3) if rng.randint(0, 3)]
print(N, len(broken))
print(*broken, sep="\n")
