// Brute force: a price is winning if some bid reaches M or leaves a losing price.
#include <cstdio>
using namespace std;

int main() {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2) {
        bool wins[1100] = {false};
        for (int price = m - 1; price > 0; price--)
            for (int bid = 1; bid <= n && !wins[price]; bid++)
                wins[price] = price + bid >= m || !wins[price + bid];
        int found = 0;
        for (int bid = 1; bid <= n; bid++)
            if (bid >= m || !wins[bid]) printf(found++ ? " %d" : "%d", bid);
        puts(found ? "" : "none");
    }
    return 0;
}
