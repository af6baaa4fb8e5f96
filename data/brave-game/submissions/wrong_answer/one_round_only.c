// Knows that m + 1 stones is a losing position, but misses the multiples of m + 1.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(n == m + 1 ? "second" : "first");
    }
    return 0;
}
