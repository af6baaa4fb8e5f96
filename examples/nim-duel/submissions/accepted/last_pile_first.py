# Moves to a xor of 0 too, but on the last pile that allows it.
from functools import reduce
from operator import xor

n = int(input())
piles = list(map(int, input().split()))
while True:
    x = reduce(xor, piles)
    i = max(i for i in range(n) if piles[i] ^ x < piles[i])
    print(i + 1, piles[i] - (piles[i] ^ x), flush=True)
    piles[i] ^= x
    if not any(piles):
        break
    pile, taken = map(int, input().split())
    piles[pile - 1] -= taken
