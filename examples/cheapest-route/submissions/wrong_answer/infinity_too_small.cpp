// It prints -1 if the cheapest route costs more than 2e9.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int i = 0, u, v, w; i < m; i++) {
        scanf("%d %d %d", &u, &v, &w);
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<long long> cost(n + 1, 2e9);
    vector<int> from(n + 1, -1);
    priority_queue<pair<long long, int>> heap;
    cost[1] = from[1] = 0;
    heap.push({0, 1});
    while (!heap.empty()) {
        auto [negated, u] = heap.top();
        heap.pop();
        if (-negated > cost[u]) continue;
        for (auto [v, w] : roads[u])
            if (cost[u] + w < cost[v]) {
                cost[v] = cost[u] + w;
                from[v] = u;
                heap.push({-cost[v], v});
            }
    }
    if (from[n] < 0) return puts("-1"), 0;
    vector<int> route;
    for (int town = n; town; town = from[town]) route.push_back(town);
    reverse(route.begin(), route.end());
    printf("%zu\n", route.size());
    for (size_t i = 0; i < route.size(); i++) printf("%d%c", route[i], i + 1 < route.size() ? ' ' : '\n');
}
