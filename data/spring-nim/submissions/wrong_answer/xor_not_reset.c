// Does not reset the xor between cases.
#include <stdio.h>

int main(void) {
    int m, a[100], x = 0;
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        for (int i = 0; i < m; i++)
            if ((a[i] ^ x) < a[i]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
