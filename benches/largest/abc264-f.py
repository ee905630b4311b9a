"""2000 by 2000 random colours."""

from random import Random

N = 2000
rng = Random(1)
print(N, N)
for _ in range(2):
    print(*(rng.randint(1, 10**9) for _ in range(N)))
for _ in range(N):
    print(f"{rng.getrandbits(N):0{N}b}")
