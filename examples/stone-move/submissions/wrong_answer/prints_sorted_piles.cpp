// Prints the piles in sorted order, not in the order of the input.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>
using namespace std;

int main() {
    int cases, n;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d", &n);
        vector<int> a(n), order(n);
        for (int &pile : a) scanf("%d", &pile);
        iota(order.begin(), order.end(), 0);
        stable_sort(order.begin(), order.end(), [&](int i, int j) { return a[i] < a[j]; });

        vector<int> after = a;
        after[order[n - 1]] = n % 2 == 0 ? a[order[0]] : 0;
        for (int i = 1 - n % 2; i + 2 < n; i += 2) after[order[i]] = a[order[i + 1]];

        // Only a losing position leaves no stone to throw away.
        if (accumulate(after.begin(), after.end(), 0) == accumulate(a.begin(), a.end(), 0)) puts("none");
        else for (int i = 0; i < n; i++) printf("%d%c", after[order[i]], i + 1 < n ? ' ' : '\n');
    }
}
