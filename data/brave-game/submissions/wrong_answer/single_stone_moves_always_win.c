// A wrong special case says that the first player always wins when m = 1.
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
