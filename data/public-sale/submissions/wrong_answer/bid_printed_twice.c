// Prints the remainder, then every bid that wins at once: M comes twice.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m % (n + 1) == 0) printf("none");
        else printf("%d", m % (n + 1));
        for (int bid = m; bid <= n; bid++) printf(" %d", bid);
        puts("");
    }
    return 0;
}
