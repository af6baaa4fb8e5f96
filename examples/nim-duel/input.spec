# That the position is won is checked by validator.py.
const MAX_N = 20
n: 2..MAX_N
piles[n]: 1..100
