// Solves the game in which the player who takes the last stone loses.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts((n - 1) % (m + 1) == 0 ? "second" : "first");
    }
    return 0;
}
