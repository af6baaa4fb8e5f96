// After one winning case the flag stays set, and none is never printed again.
#include <stdio.h>

int main(void) {
    int found = 0;
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        for (int bid = 1; bid <= n; bid++)
            if (bid >= m || (m - bid) % (n + 1) == 0) {
                printf("%d ", bid);
                found = 1;
            }
        puts(found ? "" : "none");
    }
    return 0;
}
