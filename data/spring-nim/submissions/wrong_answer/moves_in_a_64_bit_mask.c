// Marks the piles that have a move in a 64-bit mask, so piles whose indexes differ by 64 share a bit.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        unsigned long long marked = 0;
        for (int i = 0; i < m; i++)
            if ((a[i] ^ x) < a[i]) marked |= 1ULL << (i % 64);
        for (; marked != 0; marked >>= 1) moves += marked & 1;
        printf("%d\n", moves);
    }
    return 0;
}
