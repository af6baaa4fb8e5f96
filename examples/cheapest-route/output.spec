# Any cheapest path from 1 to n in a graph with weights w
either "-1" or {
  k: 1..n
  path[k]: 1..n
  assert path[1] == 1 and path[k] == n
  assert all i in 2..k: edge(path[i-1], path[i]) else "there is no such edge"
  minimize sum(i in 2..k: edge(path[i-1], path[i]).w)
}
