// The list of bids that win at once stops before N.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m < n) {
            for (int bid = m; bid < n; bid++) printf("%d ", bid);
            puts("");
        } else if (m % (n + 1) == 0) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
