# Removes leaves one by one, and joins each leaf's longest path to its neighbour's longest path so far.
import sys

numbers = map(int, sys.stdin.buffer.read().split())
for _ in range(next(numbers)):
    n = next(numbers)
    roads: list[dict[int, int]] = [{} for _ in range(n + 1)]
    for _ in range(n - 1):
        u, v, w = next(numbers), next(numbers), next(numbers)
        roads[u][v] = roads[v][u] = w
    branch = [0] * (n + 1)
    best = 0
    leaves = [u for u in range(1, n + 1) if len(roads[u]) == 1]
    for _ in range(n - 1):
        u = leaves.pop()
        v, w = roads[u].popitem()
        del roads[v][u]
        best = max(best, branch[u] + w + branch[v])
        branch[v] = max(branch[v], branch[u] + w)
        if len(roads[v]) == 1:
            leaves.append(v)
    print(best)
