// Prints infinity instead of -1 when there is no trip.
#include <cstdio>
#include <functional>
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
    using Entry = pair<long long, int>;
    priority_queue<Entry, vector<Entry>, greater<Entry>> heap;
    cost[1] = 0;
    heap.push({0, 1});
    while (!heap.empty()) {
        auto [paid, u] = heap.top();
        heap.pop();
        if (paid > cost[u]) continue;
        for (auto [v, w] : roads[u])
            if (cost[u] + w < cost[v]) {
                cost[v] = cost[u] + w;
                heap.push({cost[v], v});
            }
    }
    printf("%lld\n", cost[n]);
}
