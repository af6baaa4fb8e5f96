// After one losing case the flag stays set for all later ones.
#include <stdio.h>

int main(void) {
    int lost = 0;
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        if (n % (m + 1) == 0) lost = 1;
        puts(lost ? "second" : "first");
    }
    return 0;
}
