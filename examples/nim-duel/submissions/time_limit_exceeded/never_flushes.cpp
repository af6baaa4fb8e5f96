// Plays the correct moves, but never flushes its output, so both sides wait.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int &pile : a) scanf("%d", &pile);
    for (;;) {
        int x = 0, i = 0;
        for (int pile : a) x ^= pile;
        while ((a[i] ^ x) > a[i]) i++;
        int take = a[i] - (a[i] ^ x);
        a[i] -= take;
        printf("%d %d\n", i + 1, take);
        if (count(a.begin(), a.end(), 0) == n) return 0;
        if (scanf("%d %d", &i, &take) != 2) return 0;
        a[i - 1] -= take;
    }
}
