C: 1..100
cases C { n m: 1..1000 }
