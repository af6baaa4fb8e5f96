// Searches the full game tree without memoization.
#include <stdio.h>

int wins(int left, int n) {
    for (int bid = 1; bid <= n && left > 0; bid++)
        if (!wins(left - bid, n)) return 1;
    return 0;
}

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        int found = 0;
        for (int bid = 1; bid <= n; bid++)
            if (!wins(m - bid, n)) printf(found++ ? " %d" : "%d", bid);
        puts(found ? "" : "none");
    }
    return 0;
}
