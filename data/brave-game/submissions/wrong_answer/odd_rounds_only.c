// Assumes that the winner also changes with each round of m + 1 stones.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(n % (m + 1) == 0 && n / (m + 1) % 2 == 1 ? "second" : "first");
    }
    return 0;
}
