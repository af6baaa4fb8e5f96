// Makes every possible move, and takes the xor of all piles after each.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int moves = 0;
        for (int i = 0; i < m; i++) {
            int pile = a[i];
            for (a[i] = 0; a[i] < pile; a[i]++) {
                int x = 0;
                for (int j = 0; j < m; j++) x ^= a[j];
                if (x == 0) moves++;
            }
        }
        printf("%d\n", moves);
    }
    return 0;
}
