const MAX_N = 5e4
T: 1..1e4
cases T {
  n: 2..MAX_N
  tree n { u v: 1..n, w: 1..1e9 }
}
sum n <= MAX_N
