// After a winning case with an even n, the flag stays set for all later ones.
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[10];
    bool unequal = false;
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        for (int i = 0; i + 1 < n && n % 2 == 0; i += 2)
            if (a[i] != a[i + 1]) unequal = true;
        puts(n % 2 != 0 || unequal ? "1" : "0");
    }
    return 0;
}
