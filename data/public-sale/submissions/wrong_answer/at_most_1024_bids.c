// Collects the bids in an array of 1024.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m <= n) {
            int bids[1024], count = 0;
            for (int bid = m; bid <= n && count < 1024; bid++) bids[count++] = bid;
            for (int i = 0; i < count; i++) printf("%d ", bids[i]);
            puts("");
        } else if (m % (n + 1) == 0) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
