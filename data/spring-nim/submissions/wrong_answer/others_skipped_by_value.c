// Skips every pile of the same size when it takes the xor of the others.
#include <stdio.h>

int main(void) {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &a[i]);
        int moves = 0;
        for (int i = 0; i < m; i++) {
            int others = 0;
            for (int j = 0; j < m; j++)
                if (a[j] != a[i]) others ^= a[j];
            if (others < a[i]) moves++;
        }
        printf("%d\n", moves);
    }
    return 0;
}
