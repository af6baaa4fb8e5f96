// Makes the largest pile equal to the smallest, which is correct only for two piles.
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
        int i = max_element(a.begin(), a.end()) - a.begin();
        int take = max(1, a[i] - *min_element(a.begin(), a.end()));
        a[i] -= take;
        printf("%d %d\n", i + 1, take);
        fflush(stdout);
        if (count(a.begin(), a.end(), 0) == n) return 0;
        if (scanf("%d %d", &i, &take) != 2) return 0;
        a[i - 1] -= take;
    }
}
