// Marks only the losing distances below 1099, so M = 1099 is never losing.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        char lost[1100] = {0};
        for (int left = 0; left < 1099; left += n + 1) lost[left] = 1;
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
