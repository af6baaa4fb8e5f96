"""Prints a position of Nim that the first player can win.

Usage: gen.py PILES LARGEST_PILE SEED
"""

import random
import sys
from functools import reduce
from operator import xor

n, largest, seed = map(int, sys.argv[1:])
if n % 2 == 0 and largest == 1:
    sys.exit("the first player cannot win with an even number of piles of one stone")

# random() is the only method that is guaranteed to give the same values in every Python version.
source = random.Random(seed)
piles: list[int] = []
while reduce(xor, piles, 0) == 0:
    piles = [1 + int(source.random() * largest) for _ in range(n)]

print(n)
print(*piles)
