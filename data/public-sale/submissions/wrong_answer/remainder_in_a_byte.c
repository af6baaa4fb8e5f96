// Keeps the remainder in a byte.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        unsigned char rest = m % (n + 1);
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (rest == 0) {
            puts("none");
        } else {
            printf("%d\n", rest);
        }
    }
    return 0;
}
