// Does not reset the best length between cases.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

vector<vector<pair<int, long long>>> roads;

// The greatest distance from `start`, and a town at that distance.
pair<long long, int> farthest(int start) {
    vector<long long> distance(roads.size());
    vector<int> parent(roads.size()), order = {start};
    for (size_t i = 0; i < order.size(); i++) {
        int u = order[i];
        for (auto [v, w] : roads[u])
            if (v != parent[u]) {
                parent[v] = u;
                distance[v] = distance[u] + w;
                order.push_back(v);
            }
    }
    auto far = max_element(distance.begin(), distance.end());
    return {*far, far - distance.begin()};
}

int main() {
    long long best = 0;
    int cases, n;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d", &n);
        roads.assign(n + 1, {});
        for (int i = 1, u, v, w; i < n; i++) {
            scanf("%d %d %d", &u, &v, &w);
            roads[u].push_back({v, w});
            roads[v].push_back({u, w});
        }
        best = max(best, farthest(farthest(1).second).first);
        printf("%lld\n", best);
    }
}
