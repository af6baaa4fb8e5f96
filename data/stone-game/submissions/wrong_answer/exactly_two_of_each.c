// Requires each size exactly twice, so it does not count four equal piles as two pairs.
#include <stdio.h>

int main(void) {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        int count[101] = {0}, lost = 1;
        for (int i = 0; i < n; i++) count[a[i]]++;
        for (int i = 0; i < n; i++)
            if (count[a[i]] != 2) lost = 0;
        puts(lost ? "0" : "1");
    }
    return 0;
}
