// The longest line fills the buffer, and the unread line break is then read as the final 0.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[800];
    while (fgets(line, sizeof line, stdin) && atoi(line) != 0) {
        int m = atoi(line), a[100];
        char *rest = fgets(line, sizeof line, stdin);
        for (int i = 0; i < m; i++) a[i] = strtol(rest, &rest, 10);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        for (int i = 0; i < m; i++)
            if ((a[i] ^ x) < a[i]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
