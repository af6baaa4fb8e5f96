// Brute force: tries every legal move when there are at most 20 stones. A search of 1000 stones
// is too slow, so for larger positions it checks whether the piles form equal pairs.
#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <vector>
using namespace std;

typedef vector<int> Piles;

bool wins(Piles a);

// Whether a move that has `hand` stones of the chosen pile left can end in a losing position.
bool finishes(Piles others, int hand) {
    static map<pair<Piles, int>, bool> known;
    sort(others.begin(), others.end());
    auto found = known.find({others, hand});
    if (found != known.end()) return found->second;
    Piles kept = others;
    if (hand > 0) kept.push_back(hand);
    bool good = !wins(kept) || (hand > 0 && finishes(others, hand - 1));
    for (size_t i = 0; i < others.size() && hand > 0 && !good; i++) {
        others[i]++;
        good = finishes(others, hand - 1);
        others[i]--;
    }
    return known[{others, hand}] = good;
}

bool wins(Piles a) {
    for (size_t i = 0; i < a.size(); i++) {
        Piles others = a;
        others.erase(others.begin() + i);
        if (finishes(others, a[i] - 1)) return true;
    }
    return false;
}

bool paired(Piles a) {
    sort(a.begin(), a.end());
    for (size_t i = 0; i < a.size(); i += 2)
        if (i + 1 == a.size() || a[i] != a[i + 1]) return false;
    return true;
}

int main() {
    int n;
    while (scanf("%d", &n) == 1 && n != 0) {
        Piles a(n);
        for (int &pile : a) scanf("%d", &pile);
        puts((accumulate(a.begin(), a.end(), 0) <= 20 ? wins(a) : !paired(a)) ? "1" : "0");
    }
    return 0;
}
