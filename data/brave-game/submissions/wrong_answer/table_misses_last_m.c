// The table of answers is filled for m below 1000 only.
#include <stdio.h>

char wins[1001][1001];

int main(void) {
    for (int most = 1; most < 1000; most++)
        for (int pile = 1; pile <= 1000; pile++) wins[most][pile] = pile % (most + 1) != 0;
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(wins[m][n] ? "first" : "second");
    }
    return 0;
}
