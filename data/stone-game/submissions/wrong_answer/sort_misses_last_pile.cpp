// Stores the piles from a[1] but sorts from a[0], which omits the last pile.
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[11] = {0};
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        bool lost = n % 2 == 0;
        for (int i = 1; i < n; i += 2)
            if (a[i] != a[i + 1]) lost = false;
        puts(lost ? "0" : "1");
    }
    return 0;
}
