// Counts up to a[m], which contains a pile of an earlier, longer case.
#include <stdio.h>

int main(void) {
    int m, a[101] = {0};
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        for (int i = 0; i <= m; i++)
            if ((a[i] ^ x) < a[i]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
