// Tries the bids below 1099 only.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        int found = 0;
        for (int bid = 1; bid < 1099; bid++)
            if (bid <= n && (bid >= m || (m - bid) % (n + 1) == 0)) printf(found++ ? " %d" : "%d", bid);
        puts(found ? "" : "none");
    }
    return 0;
}
