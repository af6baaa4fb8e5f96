// Assumes that a winning position has exactly one winning move.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        if (x != 0) moves = 1;
        printf("%d\n", moves);
    }
    return 0;
}
