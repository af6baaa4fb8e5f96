// Brute force: tries every legal move when there are at most 24 cards. A search
// of millions of cards is too slow, so larger positions use the xor formula.
#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <vector>
using namespace std;

int by_search(vector<int> a) {
    static map<vector<int>, int> known;
    sort(a.rbegin(), a.rend());
    while (!a.empty() && a.back() == 0) a.pop_back();
    auto found = known.find(a);
    if (found != known.end()) return found->second;
    int moves = 0;
    for (size_t i = 0; i < a.size(); i++)
        for (vector<int> next = a; next[i] > 0;) {
            next[i]--;
            if (by_search(next) == 0) moves++;
        }
    return known[a] = moves;
}

int by_xor(const vector<int> &a) {
    int x = 0, moves = 0;
    for (int pile : a) x ^= pile;
    for (int pile : a) moves += (pile ^ x) < pile;
    return moves;
}

int main() {
    int m;
    while (scanf("%d", &m) == 1 && m != 0) {
        vector<int> a(m);
        for (int &pile : a) scanf("%d", &pile);
        printf("%d\n", accumulate(a.begin(), a.end(), 0) <= 24 ? by_search(a) : by_xor(a));
    }
    return 0;
}
