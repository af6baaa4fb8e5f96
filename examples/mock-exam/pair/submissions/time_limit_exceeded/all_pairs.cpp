// It tries every pair.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    std::freopen("pair.in", "r", stdin);
    std::freopen("pair.out", "w", stdout);
    int n, k;
    std::scanf("%d %d", &n, &k);
    std::vector<int> w(n);
    for (int &x : w) std::scanf("%d", &x);
    long long pairs = 0;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) pairs += w[i] + w[j] <= k;
    std::printf("%lld\n", pairs);
}
