// Brute force: a pile is winning if some move leaves a losing pile.
#include <cstdio>
using namespace std;

int main() {
    int cases, n, m;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &m);
        bool wins[1001] = {false};
        for (int pile = 1; pile <= n; pile++)
            for (int take = 1; take <= m && take <= pile; take++)
                if (!wins[pile - take]) wins[pile] = true;
        puts(wins[n] ? "first" : "second");
    }
    return 0;
}
