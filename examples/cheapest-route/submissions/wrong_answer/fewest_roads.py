# It finds the route with the fewest roads, which may not be the cheapest.
n, m = map(int, input().split())
roads = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v, _ = map(int, input().split())
    roads[u].append(v)
    roads[v].append(u)
after, queue = {n: 0}, [n]
for u in queue:
    for v in roads[u]:
        if v not in after:
            after[v] = u
            queue.append(v)
route = [1]
while after.get(route[-1]):
    route.append(after[route[-1]])
if 1 in after:
    print(len(route))
    print(*route)
else:
    print(-1)
