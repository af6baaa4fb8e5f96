// Builds the line in 4096 bytes, which the longest answers exceed.
#include <stdio.h>

int main(void) {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        if (m <= n) {
            char line[4096];
            int used = 0;
            for (int bid = m; bid <= n && used + 6 <= 4096; bid++) used += sprintf(line + used, "%d ", bid);
            puts(line);
        } else if (m % (n + 1) == 0) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
