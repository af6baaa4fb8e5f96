const MAX_N = 30
n: 2..MAX_N
tree n { u v: 1..n, w: 1..1e9 }
