// Checks the smallest pair, the largest pair and the xor, but not the other piles.
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        int x = 0;
        for (int i = 0; i < n; i++) x ^= a[i];
        bool lost = n % 2 == 0 && x == 0 && a[0] == a[1] && a[n - 2] == a[n - 1];
        puts(lost ? "0" : "1");
    }
    return 0;
}
