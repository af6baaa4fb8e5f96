// Forgets that a bid above M wins too.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m % (n + 1) == 0) puts("none");
        else printf("%d\n", m % (n + 1));
    }
    return 0;
}
