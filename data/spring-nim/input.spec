cases 1..200 until "0" {
  M: 2..100
  piles[M]: 1..1000000
}
