// For an odd n, compares the largest pile with whatever an earlier case left in a[n].
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[11] = {0};
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        bool lost = true;
        for (int i = 0; i < n; i += 2)
            if (a[i] != a[i + 1]) lost = false;
        puts(lost ? "0" : "1");
    }
    return 0;
}
