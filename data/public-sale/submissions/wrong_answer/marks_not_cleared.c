// Bids marked as winning at once stay marked in later cases.
#include <stdio.h>

char wins[1100];

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) wins[bid] = 1;
            for (int bid = 1; bid <= n; bid++)
                if (wins[bid]) printf("%d ", bid);
            puts("");
        } else if (m % (n + 1) == 0) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
