// Loops down over the sorted pairs while i > 0, and so skips the smallest.
#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    int n, a[10];
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        sort(a, a + n);
        bool lost = n % 2 == 0;
        for (int i = n - 2; i > 0; i -= 2)
            if (a[i] != a[i + 1]) lost = false;
        puts(lost ? "0" : "1");
    }
    return 0;
}
