// Searches the first bids below N only, and misses a remainder of exactly N.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        int best = 0;
        for (int bid = 1; bid < n; bid++)
            if ((m - bid) % (n + 1) == 0) best = bid;
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (best == 0) {
            puts("none");
        } else {
            printf("%d\n", best);
        }
    }
    return 0;
}
