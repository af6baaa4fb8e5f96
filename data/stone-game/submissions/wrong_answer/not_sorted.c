// Expects equal piles to be next to each other in the input.
#include <stdio.h>

int main(void) {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        int lost = n % 2 == 0;
        for (int i = 0; i + 1 < n; i += 2)
            if (a[i] != a[i + 1]) lost = 0;
        puts(lost ? "0" : "1");
    }
    return 0;
}
