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
    std::sort(w.begin(), w.end());
    for (int low = 0, high = n - 1; low < high;) {
        if (w[low] + w[high] <= k) pairs += high - low++;
        else high--;
    }
    std::printf("%lld\n", pairs);
}
