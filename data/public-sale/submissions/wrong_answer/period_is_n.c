// Divides by N instead of N + 1.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (m % n == 0) {
            puts("none");
        } else {
            printf("%d\n", m % n);
        }
    }
    return 0;
}
