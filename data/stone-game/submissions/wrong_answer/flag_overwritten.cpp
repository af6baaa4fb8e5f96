// Each pair overwrites the flag, so only the two largest piles count.
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        bool equal = true;
        for (int i = 0; i + 1 < n; i += 2) equal = a[i] == a[i + 1];
        puts(n % 2 == 0 && equal ? "0" : "1");
    }
    return 0;
}
