// Stores the cases from index 1 in arrays of 100, and drops the last case to avoid an overflow.
#include <stdio.h>

int main(void) {
    int cases, n[100], m[100];
    scanf("%d", &cases);
    for (int i = 1; i <= cases && i < 100; i++) scanf("%d %d", &n[i], &m[i]);
    for (int i = 1; i <= cases && i < 100; i++) puts(n[i] % (m[i] + 1) == 0 ? "second" : "first");
    return 0;
}
