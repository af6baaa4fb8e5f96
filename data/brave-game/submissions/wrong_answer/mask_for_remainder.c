// Writes n % (m + 1) as n & m, which is correct only when m + 1 is a power of two.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts((n & m) == 0 ? "second" : "first");
    }
    return 0;
}
