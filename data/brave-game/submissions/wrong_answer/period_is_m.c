// Divides by m instead of m + 1.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(n > m && n % m == 0 ? "second" : "first");
    }
    return 0;
}
