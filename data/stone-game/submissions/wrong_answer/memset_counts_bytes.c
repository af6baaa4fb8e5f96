// Clears 101 bytes instead of 101 ints, so the counts of sizes above 25 stay in later cases.
#include <stdio.h>
#include <string.h>

int main(void) {
    int n, a[10], count[101] = {0};
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        memset(count, 0, 101);
        int lost = 1;
        for (int i = 0; i < n; i++) count[a[i]]++;
        for (int i = 0; i < n; i++)
            if (count[a[i]] % 2 != 0) lost = 0;
        puts(lost ? "0" : "1");
    }
    return 0;
}
