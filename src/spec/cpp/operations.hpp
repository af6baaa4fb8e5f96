// The operations that only an output spec has.
#include <cmath>
#include <map>
#include <utility>

namespace spec {

// A real is stored as the bits of its magnitude, with its sign. These codes have the order of their numbers.
Wide encode(double number) {
    computable(std::isfinite(number));
    const double magnitude = std::fabs(number);
    Number bits;
    std::memcpy(&bits, &magnitude, sizeof bits);
    return number < 0 ? -bits : bits;
}

double decode(Wide code) {
    const Number bits = Number(absolute(code));
    double magnitude;
    std::memcpy(&magnitude, &bits, sizeof bits);
    return code < 0 ? -magnitude : magnitude;
}

Wide ratio(Wide a, Wide b) { return computable(!huge(a)), encode(double(a) / double(b)); }
Wide real_add(Wide a, Wide b) { return encode(decode(a) + decode(b)); }
Wide real_subtract(Wide a, Wide b) { return encode(decode(a) - decode(b)); }
Wide real_multiply(Wide a, Wide b) { return encode(decode(a) * decode(b)); }
Wide real_divide(Wide a, Wide b, bool blamed = false) { return computable(b != 0, blamed), encode(decode(a) / decode(b)); }
Wide real_root(Wide a, bool blamed = false) { return computable(a >= 0, blamed), encode(std::sqrt(decode(a))); }
Wide real_power(Wide a, Wide exponent, bool blamed = false) {
    computable(exponent >= 0, blamed);
    double result = 1;
    for (int bit = 126; bit >= 0; bit--) result = exponent >> bit & 1 ? result * result * decode(a) : result * result;
    return encode(result);
}

bool parse_real(const std::string &token, double &number) {
    char *end;
    number = std::strtod(token.c_str(), &end);
    return !token.empty() && token.find_first_not_of("0123456789+-.eE") == std::string::npos && !*end;
}

Number real(Wide low, Wide high, bool glued, const char *what) {
    const std::string token = number_token(glued, ".0123456789");
    double found;
    if (parse_real(token, found) && std::isfinite(found) && low <= encode(found) && encode(found) <= high) return at += token.size(), Number(encode(found));
    require(!parse_real(peek_token(), found), what);
    unexpected(what);
}

// Equal strings have equal codes.
Wide text_code(const List &characters) {
    static std::map<List, size_t> codes;
    return codes.emplace(characters, codes.size()).first->second;
}

Wide word_code(const Words &words, Wide position) {
    const unsigned char *word = reinterpret_cast<const unsigned char *>(words[size_t(position)].c_str());
    return text_code(List(word, word + words[size_t(position)].size()));
}

// Some values of an index: those in a list, or else all from the first one on.
struct Rows {
    Wide first, size;
    const unsigned *listed;
    Number operator[](Wide k) const { return Number(first + (listed ? listed[size_t(k)] : k)); }
};

// Finds all rows with a given key. It is valid while the variables that it was built from keep their state.
struct Index {
    List state, keys;
    size_t width;
    std::vector<unsigned> order;

    const Number *key(unsigned row) const { return &keys[row * width]; }
    bool less(const Number *a, const Number *b) const { return std::lexicographical_compare(a, a + width, b, b + width); }

    void sort() {
        order.resize(keys.size() / width);
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](unsigned a, unsigned b) { return less(key(a), key(b)); });
    }

    Rows find(const List &wanted, Wide first) const {
        const auto from = std::partition_point(order.begin(), order.end(), [&](unsigned row) { return less(key(row), wanted.data()); });
        const auto to = std::partition_point(from, order.end(), [&](unsigned row) { return !less(wanted.data(), key(row)); });
        return {first, to - from, order.data() + (from - order.begin())};
    }
};

Number exact(Wide a) { return computable(a == narrow(a)), Number(a); }

// The values of an index for which `own` may equal `wanted`. If one of them has no value, these are all values.
template <class Own, class Wanted> Rows search(size_t number, const List &state, size_t slot, Wide first, Wide last, Own own, Wanted wanted) {
    static std::map<size_t, Index> indexes;
    Index &index = indexes[number];
    try {
        computable(first <= last && last - first < 50000000);
        const List key = wanted();
        if (!index.width || index.state != state) {
            index = Index{state, {}, key.size(), {}};
            for (Wide row = first; row <= last; row++) {
                value[slot] = Number(row);
                for (const Number part : own()) index.keys.push_back(part);
            }
            index.sort();
        }
        if (!index.order.empty()) return index.find(key, first);
    } catch (const Rejection &) {
    }
    return {first, last - first + 1, nullptr};
}

// Whether two nodes have an edge. With a column, its smallest or largest value among their edges.
Wide edge(size_t from, size_t to, bool directed, int column, Wide a, Wide b, bool blamed = false) {
    static Index index;
    static std::map<int, List> best;
    const auto key = [&](Number u, Number v) { return directed || u < v ? List{u, v} : List{v, u}; };
    if (index.state != List{version[from]}) {
        index = Index{{version[from]}, {}, 2, {}}, best.clear();
        for (size_t row = 0; row < elements[from].size(); row++)
            for (const Number node : key(elements[from][row], elements[to][row])) index.keys.push_back(node);
        index.sort();
    }
    const Rows rows = index.find(key(narrow(a), narrow(b)), 0);
    if (column < 0) return rows.size > 0;
    computable(rows.size > 0, blamed);
    List &values = best[column];
    if (values.empty()) {
        values = elements[column];
        for (size_t k = index.order.size() - 1; k > 0; k--) {
            const unsigned row = index.order[k - 1], next = index.order[k];
            if (!index.less(index.key(row), index.key(next)) && (values[next] > values[row]) == PREFERS_LARGEST) values[row] = values[next];
        }
    }
    return values[rows[0]];
}

// The length of an array that `let` defines.
Number defined_count(Wide length) { return computable(count(length) <= 50000000), Number(length); }

// An array that starts as 1, 2, 3, ..., and is changed by pairs of positions.
struct Rearrangement {
    bool is_swaps;
    List result;

    Number root(Number node) {
        while (result[node - 1] != node) node = result[node - 1] = result[result[node - 1] - 1];
        return node;
    }

    void add(Number a, Number b) {
        if (is_swaps) return std::swap(result[a - 1], result[b - 1]);
        a = root(a), b = root(b);
        result[std::max(a, b) - 1] = std::min(a, b);
    }

    Number operator[](Number position) { return is_swaps ? result[position - 1] : root(position); }
};

// Reads the words of an `either`, if they come next.
bool eat_words(const Words &words, bool may_be_empty) {
    if (may_be_empty && !line_has_token()) return false;
    size_t position = (has_token(), at);
    if (!sees_words(words, position)) return false;
    return at = position, end_line(), true;
}

}  // namespace spec
