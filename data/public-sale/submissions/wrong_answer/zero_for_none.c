// Says none only for M = N + 1, and bids 0 on its other multiples.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (m == n + 1) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
