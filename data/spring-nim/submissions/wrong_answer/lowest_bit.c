// Counts the piles that have the lowest bit of the xor instead of the highest.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        for (int i = 0; i < m; i++)
            if (a[i] & x & -x) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
