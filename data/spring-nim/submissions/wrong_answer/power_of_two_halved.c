// Finds the highest bit with <, which is one too low when the xor is a power of two.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        int top = 1;
        while (top * 2 < x) top *= 2;
        for (int i = 0; i < m; i++)
            if (x != 0 && (a[i] & top)) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
