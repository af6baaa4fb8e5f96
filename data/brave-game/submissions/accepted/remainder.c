// The first player loses when m + 1 divides n.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(n % (m + 1) == 0 ? "second" : "first");
    }
    return 0;
}
