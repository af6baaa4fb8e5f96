// Sees that m + 1 stones are lost, but not their multiples.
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
