// Two checkers with testlib, written as its guide recommends. $PROBLEM is "path" or "order".
#include <cstdlib>
#include <string>
#include <unordered_map>
#include <vector>

#include "testlib.h"

int n, m;
std::vector<int> u, v;
std::unordered_map<long long, int> weight;

long long key(int a, int b) { return 1LL * std::min(a, b) << 32 | std::max(a, b); }

// Returns the cost of a path from 1 to n, or -1.
long long read_path(InStream &file) {
    const int k = file.readInt(-1, n);
    if (k == -1) return -1;
    const std::vector<int> path = file.readInts(k, 1, n);
    if (k == 0 || path[0] != 1 || path[k - 1] != n) file.quitf(_wa, "the ends are wrong");
    long long cost = 0;
    for (int i = 1; i < k; i++) {
        const auto edge = weight.find(key(path[i - 1], path[i]));
        if (edge == weight.end()) file.quitf(_wa, "there is no such edge");
        cost += edge->second;
    }
    return cost;
}

void read_order(InStream &file) {
    const std::vector<int> place = file.readInts(n, 1, n);
    std::vector<bool> seen(n + 1);
    for (const int one : place) {
        if (seen[one]) file.quitf(_wa, "%d is repeated", one);
        seen[one] = true;
    }
    for (int i = 0; i < m; i++)
        if (place[u[i] - 1] >= place[v[i] - 1]) file.quitf(_wa, "an edge points backwards");
}

int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    n = inf.readInt(), m = inf.readInt();
    if (std::string(std::getenv("PROBLEM")) == "order") {
        for (int i = 0; i < m; i++) u.push_back(inf.readInt()), v.push_back(inf.readInt());
        read_order(ans), read_order(ouf);
        quitf(_ok, "the order is valid");
    }
    weight.reserve(m);
    for (int i = 0; i < m; i++) {
        const int a = inf.readInt(), b = inf.readInt();
        weight[key(a, b)] = inf.readInt();
    }
    const long long best = read_path(ans), cost = read_path(ouf);
    if (cost != best) quitf(cost == -1 || (best != -1 && cost > best) ? _wa : _fail, "the costs differ");
    quitf(_ok, "the path is the cheapest");
}
