// The first player loses when every size occurs an even number of times.
#include <stdio.h>

int main(void) {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        int count[101] = {0}, lost = 1;
        for (int i = 0; i < n; i++) count[a[i]]++;
        for (int size = 1; size <= 100; size++)
            if (count[size] % 2 != 0) lost = 0;
        puts(lost ? "0" : "1");
    }
    return 0;
}
