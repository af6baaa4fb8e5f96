cases 1..2000 until "0" {
  n: 1..10
  piles[n]: 1..100
}
