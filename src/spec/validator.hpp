// An input validator, written by Cairn from input.spec. It reads standard input strictly.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

namespace spec {

using Number = long long;
using Wide = __int128;
using Words = std::vector<std::string>;

std::string text;
size_t at = 0;
bool fresh = true;

[[noreturn]] void refuse(const std::string &why) {
    const long line = 1 + std::count(text.begin(), text.begin() + at, '\n');
    std::fprintf(stderr, "line %ld: expected %s\n", line, why.c_str());
    std::exit(INVALID);
}

void need(bool holds, const char *what) {
    if (!holds) refuse(what);
}

// Arithmetic. VAST stands for any value that far from 0; what would depend on its lost digits is refused.
const Wide VAST = Wide(1) << 125;
Wide absolute(Wide a) { return a < 0 ? -a : a; }
bool vast(Wide a) { return absolute(a) >= VAST; }
Wide held(Wide a) { return std::max(-VAST, std::min(VAST, a)); }
void computable(bool holds) { need(holds, "a rule that can be computed"); }
Number narrow(Wide a) {
    using Limits = std::numeric_limits<Number>;
    return Number(std::max<Wide>(Limits::min(), std::min<Wide>(Limits::max(), a)));
}
int compare(Wide a, Wide b) { return computable(!vast(a) || !vast(b)), (a > b) - (a < b); }
Wide add(Wide a, Wide b) { return computable(!vast(a) || !vast(b)), vast(a) ? a : vast(b) ? b : held(a + b); }
Wide subtract(Wide a, Wide b) { return add(a, -b); }
Wide multiply(Wide a, Wide b) { return b != 0 && absolute(a) > VAST / absolute(b) ? ((a < 0) == (b < 0) ? VAST : -VAST) : a * b; }
Wide divide(Wide a, Wide b) { return computable(!vast(a) && b != 0), a / b; }
Wide modulo(Wide a, Wide b) { return computable(!vast(a) && b != 0), a % b; }
Wide least(Wide a, Wide b) { return std::min(a, b); }
Wide most(Wide a, Wide b) { return std::max(a, b); }
Wide divisor(Wide a, Wide b) { return computable(!vast(a) && !vast(b)), b == 0 ? absolute(a) : divisor(b, a % b); }
Wide power(Wide a, Wide b) {
    computable(b >= 0 && !vast(b));
    Wide result = 1;
    for (b = std::min(b, 128 + b % 2); b > 0; b--) result = multiply(result, a);
    return result;
}
Wide element(const std::vector<Number> &array, Wide index) {
    computable(1 <= index && index <= Wide(array.size()));
    return array[size_t(index - 1)];
}

// Miller-Rabin with these bases is exact for 64 bits.
bool prime(Wide n) {
    computable(n == narrow(n));
    if (n < 2) return false;
    for (const int base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        Wide odd = n - 1, residue = 1, square = base;
        while (odd % 2 == 0) odd /= 2;
        for (Wide rest = odd; rest > 0; rest /= 2, square = square * square % n)
            if (rest % 2) residue = residue * square % n;
        bool passes = residue == 1;
        for (; odd < n - 1; odd *= 2, residue = residue * residue % n) passes |= residue == n - 1;
        if (!passes) return false;
    }
    return true;
}

Number count(Wide value) { return need(0 <= value && value <= 2000000000, "a count from 0 to 2e9"), Number(value); }

// Reading.
bool blank(size_t place) { return place >= text.size() || (text[place] && std::strchr(" \t\r\n", text[place])); }
bool sees(const std::string &word, size_t place) { return text.compare(place, word.size(), word) == 0 && blank(place + word.size()); }

void gap() {
    if (!fresh) need(at < text.size() && text[at] == ' ', "a space"), at++;
    fresh = false;
}

void end_line() {
    need(at < text.size() && text[at] == '\n', "the end of the line");
    at++, fresh = true;
}

std::string token() {
    gap();
    const size_t start = at;
    while (!blank(at)) at++;
    return text.substr(start, at - start);
}

void literal(const std::string &word) { need(token() == word, word.c_str()); }

// Whether the next line holds just these words or, for none, whether only blanks remain.
bool sees_line(const Words &words) {
    size_t place = at;
    for (const std::string &word : words) {
        while (place < text.size() && blank(place)) place++;
        if (!sees(word, place)) return false;
        place += word.size();
    }
    for (; place < text.size() && (text[place] != '\n' || words.empty()); place++)
        if (!blank(place)) return false;
    return true;
}

// A plain number with exactly this many decimals, times ten to that.
Number number(size_t decimals, Wide low, Wide high, const char *what) {
    std::string digits = token();
    const bool negative = digits[0] == '-';
    digits.erase(0, negative);
    const size_t whole = std::min(digits.find('.'), digits.size());
    need(whole > 0 && whole < 20 && (whole == 1 || digits[0] != '0'), what);
    need(digits.size() == (decimals ? whole + 1 + decimals : whole), what);
    Wide value = 0;
    for (const char digit : digits.erase(whole, 1)) need('0' <= digit && digit <= '9', what), value = value * 10 + (digit - '0');
    need(!negative || value != 0, what);
    value = negative ? -value : value;
    need(narrow(low) <= value && value <= narrow(high), what);
    return Number(value);
}

Number word(const Words &words, const char *what) {
    const size_t place = std::find(words.begin(), words.end(), token()) - words.begin();
    return need(place < words.size(), what), place;
}

Number string(const char *members, Wide low, Wide high, std::vector<Number> &characters, const char *what) {
    characters.clear();
    if (low <= 0 && 0 <= high && (at == text.size() || text[at] == '\n')) return 0;
    gap();
    const size_t start = at;
    at += std::strspn(text.c_str() + at, members);
    while (at > start && text[at - 1] == ' ') at--;
    need(at > start && text[start] != ' ' && blank(at) && low <= Wide(at - start) && Wide(at - start) <= high, what);
    characters.assign(text.begin() + start, text.begin() + at);
    return at - start;
}

void distinct(std::vector<Number> values, const char *what) {
    std::sort(values.begin(), values.end());
    need(std::adjacent_find(values.begin(), values.end()) == values.end(), what);
}

struct Graph {
    Number nodes;
    bool simple, connected, directed, acyclic;
    const char *what;
    std::vector<std::pair<Number, Number>> edges;

    void finish() {
        for (auto &edge : edges) {
            need(edge.first != edge.second || !(simple || acyclic), what);
            if (!directed && edge.first > edge.second) std::swap(edge.first, edge.second);
        }
        std::sort(edges.begin(), edges.end());
        need(!simple || std::adjacent_find(edges.begin(), edges.end()) == edges.end(), what);
        need(!connected || (nodes <= Number(edges.size()) + 1 && parts() <= 1), what);
        need(!acyclic || sorts(), what);
    }

    Number parts() const {
        std::vector<Number> parent(nodes);
        std::iota(parent.begin(), parent.end(), 0);
        const auto root = [&](Number node) {
            while (parent[node] != node) node = parent[node] = parent[parent[node]];
            return node;
        };
        Number left = nodes;
        for (const auto &edge : edges) {
            const Number from = root(edge.first), to = root(edge.second);
            left -= from != to, parent[from] = to;
        }
        return left;
    }

    bool sorts() const {
        std::vector<Number> waiting(nodes), order;
        for (const auto &edge : edges) waiting[edge.second]++;
        for (Number node = 0; node < nodes; node++)
            if (!waiting[node]) order.push_back(node);
        for (size_t next = 0; next < order.size(); next++) {
            const Number node = order[next];
            auto edge = std::lower_bound(edges.begin(), edges.end(), std::make_pair(node, Number(0)));
            for (; edge != edges.end() && edge->first == node; ++edge)
                if (!--waiting[edge->second]) order.push_back(edge->second);
        }
        return Number(order.size()) == nodes;
    }
};

void read_input();

}  // namespace spec

int main() {
    char block[1 << 16];
    while (const size_t size = std::fread(block, 1, sizeof block, stdin)) spec::text.append(block, size);
    spec::read_input();
    spec::need(spec::at == spec::text.size(), "the end of the file");
    return VALID;
}
