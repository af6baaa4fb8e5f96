"""Mixes losing, almost losing and random positions. A random position is almost never losing.

Usage: gen.py CASES MOST_PILES LARGEST_PILE SEED
"""

import random
import sys

cases, most_piles, largest, seed = map(int, sys.argv[1:])
source = random.Random(seed)


def between(low: int, high: int) -> int:
    # Only random() is guaranteed to give the same values in every Python version.
    return low + int(source.random() * (high - low + 1))


def position() -> list[int]:
    kind = between(1, 5)
    if kind == 1:
        return [between(1, largest) for _ in range(between(1, most_piles))]
    piles = [between(1, largest) for _ in range(between(1, most_piles // 2))] * 2
    if kind == 2:
        piles[0] = between(1, largest)
    elif kind == 3:
        piles.pop()
    elif kind == 4 and all(1 < pile < largest for pile in piles[:2]):
        piles[:2] = [pile ^ 1 for pile in piles[:2]]  # Breaks two pairs, but the xor stays 0.
    return sorted(piles, key=lambda _: source.random())


print(cases)
for _ in range(cases):
    piles = position()
    print(len(piles))
    print(*piles)
