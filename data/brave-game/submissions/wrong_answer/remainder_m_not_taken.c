// Tries only first moves below m, and misses the one that takes exactly m.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        int wins = n <= m;
        for (int take = 1; take < m && take <= n; take++)
            if ((n - take) % (m + 1) == 0) wins = 1;
        puts(wins ? "first" : "second");
    }
    return 0;
}
