// Looks for an equal pile for each pile but never marks it as used: 1 1 1 2 2 2 passes.
#include <stdio.h>

int main(void) {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        int lost = n % 2 == 0;
        for (int i = 0; i < n; i++) {
            int twin = 0;
            for (int j = 0; j < n; j++)
                if (j != i && a[j] == a[i]) twin = 1;
            if (!twin) lost = 0;
        }
        puts(lost ? "0" : "1");
    }
    return 0;
}
