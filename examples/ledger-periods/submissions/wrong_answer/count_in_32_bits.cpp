// Counts the periods in 32 bits, which is too few when most periods have the total k.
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
    int periods = 0;
    for (int i = 0; i < n; i++) {
        int profit;
        scanf("%d", &profit);
        prefix += profit;
        auto start = seen.find(prefix - k);
        if (start != seen.end()) periods += start->second;
        seen[prefix]++;
    }
    printf("%d\n", periods);
}
