// Searches the full game tree without memoization.
#include <stdio.h>

int wins(int n, int m) {
    for (int take = 1; take <= m && take <= n; take++)
        if (!wins(n - take, m)) return 1;
    return 0;
}

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(wins(n, m) ? "first" : "second");
    }
    return 0;
}
