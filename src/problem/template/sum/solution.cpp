#include <cstdio>

int main() {
    int n;
    long long sum = 0, a;
    std::scanf("%d", &n);
    while (n-- > 0 && std::scanf("%lld", &a) == 1) sum += a;
    std::printf("%lld\n", sum);
}
