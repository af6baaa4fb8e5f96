// Uses SPFA (Bellman-Ford with a queue), which may visit each town a linear number of times.
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;

const long long INF = 1e18;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int i = 0, u, v, w; i < m; i++) {
        scanf("%d %d %d", &u, &v, &w);
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<long long> cost(n + 1, INF);
    vector<bool> queued(n + 1);
    queue<int> pending;
    cost[1] = 0;
    pending.push(1);
    while (!pending.empty()) {
        int u = pending.front();
        pending.pop();
        queued[u] = false;
        for (auto [v, w] : roads[u])
            if (cost[u] + w < cost[v]) {
                cost[v] = cost[u] + w;
                if (!queued[v]) {
                    queued[v] = true;
                    pending.push(v);
                }
            }
    }
    printf("%lld\n", cost[n] == INF ? -1 : cost[n]);
}
