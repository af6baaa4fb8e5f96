"""Rejects a losing position. input.spec has already checked the format and the limits."""

import sys
from functools import reduce
from operator import xor

n, *piles = map(int, sys.stdin.read().split())
if reduce(xor, piles) == 0:
    print("FAIL the xor of the piles is 0, so the contestant cannot win", file=sys.stderr)
    sys.exit(3)
