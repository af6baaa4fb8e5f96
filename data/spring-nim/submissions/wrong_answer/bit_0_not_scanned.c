// Looks for the highest bit while bit > 0, and so misses a xor of 1.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        int top = 0;
        for (int bit = 19; bit > 0 && top == 0; bit--) top = x & (1 << bit);
        for (int i = 0; i < m; i++)
            if (a[i] & top) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
