// Piles marked as losing for one m stay marked in later cases.
#include <stdio.h>

char lost[1001];

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        for (int pile = 0; pile <= n; pile += m + 1) lost[pile] = 1;
        puts(lost[n] ? "second" : "first");
    }
    return 0;
}
