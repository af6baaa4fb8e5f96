// A needless special case for m = 1 gives every such game to the first player.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(m > 1 && n % (m + 1) == 0 ? "second" : "first");
    }
    return 0;
}
