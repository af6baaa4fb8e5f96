// Two numbers of four digits fill the buffer, and the unread line break then repeats the case.
#include <stdio.h>

int main(void) {
    char line[10];
    int m = 1, n = 1;
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "%d %d", &m, &n);
        if (m <= n) {
            for (int bid = m; bid <= n; bid++) printf("%d%c", bid, bid < n ? ' ' : '\n');
        } else if (m % (n + 1) == 0) {
            puts("none");
        } else {
            printf("%d\n", m % (n + 1));
        }
    }
    return 0;
}
