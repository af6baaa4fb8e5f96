// Searches the full game tree without memoization.
#include <stdio.h>

int n, a[10];

int wins(void);

// Tries every way to move stones from pile `from` to piles `to` and later, to reach a losing position.
int shares(int from, int to) {
    if (to == n) return !wins();
    if (shares(from, to + 1)) return 1;
    if (to == from || a[to] == 0 || a[from] == 0) return 0;
    a[from]--, a[to]++;
    int good = shares(from, to);
    a[from]++, a[to]--;
    return good;
}

int wins(void) {
    for (int i = 0; i < n; i++)
        for (int take = 1; take <= a[i]; take++) {
            a[i] -= take;
            int good = shares(i, 0);
            a[i] += take;
            if (good) return 1;
        }
    return 0;
}

int main(void) {
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        puts(wins() ? "1" : "0");
    }
    return 0;
}
