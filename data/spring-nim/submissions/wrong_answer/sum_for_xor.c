// Compares each pile with the sum of the others instead of their xor.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int sum = 0, moves = 0;
        for (int i = 0; i < m; i++) sum += a[i];
        for (int i = 0; i < m; i++)
            if (sum - a[i] < a[i]) moves++;
        printf("%d\n", moves);
    }
    return 0;
}
