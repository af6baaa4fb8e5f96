// Subtracts one or two rounds of N + 1, and never more.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        int rest = m - (n + 1);
        if (rest > n) rest -= n + 1;
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (m % (n + 1) == 0) {
            puts("none");
        } else {
            printf("%d\n", rest);
        }
    }
    return 0;
}
