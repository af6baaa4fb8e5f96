// Precomputes the highest bit only up to the largest pile, but the xor can be larger.
#include <stdio.h>

int top[1 << 20];

int main(void) {
    top[1] = 1;
    for (int x = 2; x <= 1000000; x++) top[x] = top[x / 2] * 2;
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        for (int i = 0; i < m; i++)
            if (a[i] & top[x]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
