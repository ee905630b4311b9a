"""3000 by 3000, three quarters of it A, so that very many paths tie for long."""

from random import Random

N = 3000
LETTERS = b"A" * 190 + b"BC" * 33
rng = Random(1)
print(N)
for _ in range(N):
    print(rng.randbytes(N).translate(LETTERS).decode())
