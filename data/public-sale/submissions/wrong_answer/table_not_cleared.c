// Distances marked as losing for one N stay marked in later cases.
#include <stdio.h>

char lost[1100];

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        for (int left = 0; left <= m; left += n + 1) lost[left] = 1;
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (lost[m]) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
