"""110 shuffled adapters that lie 1 or 3 jolts apart."""

from itertools import accumulate
from random import Random

rng = Random(1)
adapters = list(accumulate(rng.choice([1, 1, 3]) for _ in range(110)))
rng.shuffle(adapters)
print(*adapters, sep="\n")
