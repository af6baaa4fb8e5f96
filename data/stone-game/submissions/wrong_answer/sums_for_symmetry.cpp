// Splits the sorted piles into two groups as ABBA ABBA and compares only the two sums.
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        int side[2] = {0, 0};
        for (int i = 0; i < n; i++) side[(i + 1) / 2 % 2] += a[i];
        puts(n % 2 == 0 && side[0] == side[1] ? "0" : "1");
    }
    return 0;
}
