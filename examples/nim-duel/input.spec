# validator.py checks that the first player can win.
const MAX_N = 20
n: 2..MAX_N
piles[n]: 1..100
