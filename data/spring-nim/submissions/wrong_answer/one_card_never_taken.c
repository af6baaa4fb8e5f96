// Does not count a move that takes a single card.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        for (int i = 0; i < m; i++)
            if (a[i] - (a[i] ^ x) > 1) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
