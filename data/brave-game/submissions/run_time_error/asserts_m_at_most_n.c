// Asserts that m <= n, which the statement does not guarantee.
#include <assert.h>
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        assert(m <= n);
        puts(n % (m + 1) == 0 ? "second" : "first");
    }
    return 0;
}
