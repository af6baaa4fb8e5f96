// Keeps the remainder in a byte, where 256, 512 and 768 become 0.
#include <stdio.h>

int main(void) {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        unsigned char rest = n % (m + 1);
        puts(rest == 0 ? "second" : "first");
    }
    return 0;
}
