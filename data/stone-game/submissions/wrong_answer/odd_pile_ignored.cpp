// Compares the sorted pairs, and forgets that an odd n leaves the largest pile without a pair.
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        bool lost = true;
        for (int i = 0; i + 1 < n; i += 2)
            if (a[i] != a[i + 1]) lost = false;
        puts(lost ? "0" : "1");
    }
    return 0;
}
