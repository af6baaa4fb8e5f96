// Extends "two equal piles are a losing position" to any number of equal piles.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        int equal = 1;
        for (int i = 1; i < m; i++)
            if (a[i] != a[0]) equal = 0;
        for (int i = 0; i < m; i++)
            if (!equal && (a[i] ^ x) < a[i]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
