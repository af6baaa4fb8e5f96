#include <algorithm>
#include <cstdio>

int main() {
    std::freopen("fence.in", "r", stdin);
    std::freopen("fence.out", "w", stdout);
    int n;
    std::scanf("%d", &n);
    long long length = 2 * n, last = 0, height;
    while (n--) {
        std::scanf("%lld", &height);
        length += std::max(height - last, last - height);
        last = height;
    }
    std::printf("%lld\n", length + last);
}
