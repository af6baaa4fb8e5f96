// Marks only the losing piles below 1000.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        char lost[1001] = {0};
        for (int pile = 0; pile < 1000; pile += m + 1) lost[pile] = 1;
        puts(lost[n] ? "second" : "first");
    }
    return 0;
}
