T: 1..1000
cases T {
  n: 1..10
  piles[n]: 1..100
}
