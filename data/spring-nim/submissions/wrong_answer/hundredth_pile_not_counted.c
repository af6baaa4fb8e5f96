// Stores the piles from a[1] but counts only below a[100].
#include <stdio.h>

int main(void) {
    int m;
    while (scanf("%d", &m) == 1 && m != 0) {
        int a[101] = {0};
        for (int i = 1; i <= m; i++) scanf("%d", &a[i]);
        int x = 0, moves = 0;
        for (int i = 1; i <= m; i++) x ^= a[i];
        for (int i = 1; i < 100; i++)
            if ((a[i] ^ x) < a[i]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
