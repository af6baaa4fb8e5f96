#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    std::freopen("candy.in", "r", stdin);
    std::freopen("candy.out", "w", stdout);
    int n;
    std::scanf("%d", &n);
    std::vector<int> a(n);
    for (int &x : a) std::scanf("%d", &x);
    const int most = *std::max_element(a.begin(), a.end());
    unsigned total = 0;
    for (int x : a) total += most - x;
    std::printf("%u\n", total);
}
