// Tests feof before reading, and so answers the last case twice.
#include <stdio.h>

int main(void) {
    int m = 1, n = 1;
    while (!feof(stdin)) {
        scanf("%d %d", &m, &n);
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (m % (n + 1) == 0) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
