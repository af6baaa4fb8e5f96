// Assumes that the larger number is the pile.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        int pile = n > m ? n : m, most = n > m ? m : n;
        puts(pile % (most + 1) == 0 ? "second" : "first");
    }
    return 0;
}
