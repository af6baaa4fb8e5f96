// Records a prefix sum before the look-up, and so counts empty periods when k is 0.
#include <cstdio>
#include <map>
using namespace std;

int main() {
    int n;
    long long k;
    scanf("%d %lld", &n, &k);
    map<long long, int> seen;
    seen[0] = 1;
    long long prefix = 0;
    long long periods = 0;
    for (int i = 0; i < n; i++) {
        int profit;
        scanf("%d", &profit);
        prefix += profit;
        seen[prefix]++;
        auto start = seen.find(prefix - k);
        if (start != seen.end()) periods += start->second;
    }
    printf("%lld\n", periods);
}
