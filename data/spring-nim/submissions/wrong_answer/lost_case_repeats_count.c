// Updates the count only in a winning position, so a losing position repeats the previous answer.
#include <stdio.h>

int main(void) {
    int m, a[100], moves = 0;
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        if (x != 0) moves = 0;
        for (int i = 0; i < m; i++)
            if ((a[i] ^ x) < a[i]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
