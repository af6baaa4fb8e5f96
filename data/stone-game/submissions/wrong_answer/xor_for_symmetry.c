// Assumes that an even number of piles with xor 0 form equal pairs, which is false for 1 2 4 7.
#include <stdio.h>

int main(void) {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        int x = 0;
        for (int i = 0; i < n; i++) x ^= a[i];
        puts(n % 2 == 0 && x == 0 ? "0" : "1");
    }
    return 0;
}
