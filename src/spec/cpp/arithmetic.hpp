#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>
#include <set>
#include <string>
#include <vector>

namespace spec {

using Number = long long;
using Wide = __int128;
using List = std::vector<Number>;

enum Fault { WRONG, MALFORMED, UNDEFINED };

struct Rejection {
    Fault fault;
    std::string expected;
};

void require(bool condition, const char *what) {
    if (!condition) throw Rejection{WRONG, what};
}

// The number of each variable, its elements, its earlier rows, and how often those were replaced.
List value(SLOTS), version(SLOTS);
std::vector<List> elements(SLOTS);
std::vector<std::vector<List>> columns(SLOTS);
std::vector<Wide> total(SUMS);

void clear(size_t slot) { elements[slot].clear(), version[slot]++; }

// Arithmetic. HUGE_VALUE represents every value that is at least that far from 0. If a result would
// depend on the lost digits, it has no value. `blamed` says that the author of an output chose the operands.
const Wide HUGE_VALUE = Wide(1) << 125;
Wide absolute(Wide a) { return a < 0 ? -a : a; }
bool huge(Wide a) { return absolute(a) >= HUGE_VALUE; }
Wide clamped(Wide a) { return std::max(-HUGE_VALUE, std::min(HUGE_VALUE, a)); }
void computable(bool condition, bool blamed = false) {
    if (!condition) throw Rejection{blamed ? WRONG : UNDEFINED, "values for which the spec can be evaluated"};
}
Number narrow(Wide a) {
    using Limits = std::numeric_limits<Number>;
    return Number(std::max<Wide>(Limits::min(), std::min<Wide>(Limits::max(), a)));
}
int compare(Wide a, Wide b) { return computable(!huge(a) || !huge(b)), (a > b) - (a < b); }
Wide add(Wide a, Wide b) { return computable(!huge(a) || !huge(b)), huge(a) ? a : huge(b) ? b : clamped(a + b); }
Wide subtract(Wide a, Wide b) { return add(a, -b); }
Wide multiply(Wide a, Wide b) { return b != 0 && absolute(a) > HUGE_VALUE / absolute(b) ? ((a < 0) == (b < 0) ? HUGE_VALUE : -HUGE_VALUE) : a * b; }
Wide divide(Wide a, Wide b, bool blamed = false) { return computable(b != 0, blamed), computable(!huge(a)), a / b; }
Wide modulo(Wide a, Wide b, bool blamed = false) { return computable(b != 0, blamed), computable(!huge(a)), a % b; }
Wide minimum(Wide a, Wide b) { return std::min(a, b); }
Wide maximum(Wide a, Wide b) { return std::max(a, b); }
Wide divisor(Wide a, Wide b) { return computable(!huge(a) && !huge(b)), b == 0 ? absolute(a) : divisor(b, a % b); }
Wide power(Wide a, Wide b, bool blamed = false) {
    computable(b >= 0, blamed), computable(!huge(b));
    Wide result = 1;
    for (b = std::min(b, 128 + b % 2); b > 0; b--) result = multiply(result, a);
    return result;
}
template <class Item> const Item &item(const std::vector<Item> &list, Wide index, bool blamed = false) {
    return computable(1 <= index && index <= Wide(list.size()), blamed), list[size_t(index - 1)];
}
Wide cell(const std::vector<List> &rows, Wide row, Wide index, bool blamed = false) { return item(item(rows, row, blamed), index, blamed); }
Wide square_root(Wide a, bool blamed = false) {
    computable(a >= 0, blamed), computable(!huge(a));
    Wide root = 0;
    for (Wide bit = Wide(1) << 62; bit > 0; bit /= 2)
        if ((root + bit) * (root + bit) <= a) root += bit;
    return root;
}
Wide long_value(const List &digits) {
    Wide size = 0;
    for (size_t i = digits[0] == '-'; i < digits.size() && !huge(size); i++) size = clamped(std::min(size, HUGE_VALUE / 8) * 10 + (digits[i] - '0'));
    return digits[0] == '-' ? -size : size;
}
void add_term(Wide &total, Wide term) { total = std::max(-2 * HUGE_VALUE, std::min(2 * HUGE_VALUE, total + term)); }

// The Miller-Rabin test with these bases is exact for 64-bit integers.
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

Number count(Wide value) { return require(0 <= value && value <= 2000000000, "a count from 0 to 2e9"), Number(value); }

}  // namespace spec
