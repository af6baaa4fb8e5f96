// Caches each answer by n only, and ignores m.
#include <stdio.h>

const char *known[1001];

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        if (!known[n]) known[n] = n % (m + 1) == 0 ? "second" : "first";
        puts(known[n]);
    }
    return 0;
}
