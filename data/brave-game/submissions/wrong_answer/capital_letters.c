// Prints First and Second.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        puts(n % (m + 1) == 0 ? "Second" : "First");
    }
    return 0;
}
