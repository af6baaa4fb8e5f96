const MAX_N = 3e5
n: 2..MAX_N, k: 1..1e9
w[n]: 1..1e9
