// Takes the whole pile only when n < m, so n = m counts as losing.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        if (n < m) puts("first");
        else if (n <= m + 1) puts("second");
        else puts(n % (m + 1) == 0 ? "second" : "first");
    }
    return 0;
}
