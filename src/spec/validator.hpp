// An input validator that Cairn generated from input.spec. It checks standard input strictly.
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
using Words = std::vector<std::string>;

std::string text;
size_t at = 0;
// Whether no space comes before the next token.
bool line_start = true;

[[noreturn]] void reject(const std::string &why) {
    const long line = 1 + std::count(text.begin(), text.begin() + at, '\n');
    std::fprintf(stderr, "line %ld: expected %s\n", line, why.c_str());
    std::exit(INVALID);
}

void require(bool condition, const char *what) {
    if (!condition) reject(what);
}

// Arithmetic. HUGE_VALUE represents every value that is at least that far from 0. If a result would
// depend on the lost digits, the input is rejected.
const Wide HUGE_VALUE = Wide(1) << 125;
Wide absolute(Wide a) { return a < 0 ? -a : a; }
bool huge(Wide a) { return absolute(a) >= HUGE_VALUE; }
Wide clamped(Wide a) { return std::max(-HUGE_VALUE, std::min(HUGE_VALUE, a)); }
void computable(bool condition) { require(condition, "values for which the spec can be evaluated"); }
Number narrow(Wide a) {
    using Limits = std::numeric_limits<Number>;
    return Number(std::max<Wide>(Limits::min(), std::min<Wide>(Limits::max(), a)));
}
int compare(Wide a, Wide b) { return computable(!huge(a) || !huge(b)), (a > b) - (a < b); }
Wide add(Wide a, Wide b) { return computable(!huge(a) || !huge(b)), huge(a) ? a : huge(b) ? b : clamped(a + b); }
Wide subtract(Wide a, Wide b) { return add(a, -b); }
Wide multiply(Wide a, Wide b) { return b != 0 && absolute(a) > HUGE_VALUE / absolute(b) ? ((a < 0) == (b < 0) ? HUGE_VALUE : -HUGE_VALUE) : a * b; }
Wide divide(Wide a, Wide b) { return computable(!huge(a) && b != 0), a / b; }
Wide modulo(Wide a, Wide b) { return computable(!huge(a) && b != 0), a % b; }
Wide minimum(Wide a, Wide b) { return std::min(a, b); }
Wide maximum(Wide a, Wide b) { return std::max(a, b); }
Wide divisor(Wide a, Wide b) { return computable(!huge(a) && !huge(b)), b == 0 ? absolute(a) : divisor(b, a % b); }
Wide power(Wide a, Wide b) {
    computable(b >= 0 && !huge(b));
    Wide result = 1;
    for (b = std::min(b, 128 + b % 2); b > 0; b--) result = multiply(result, a);
    return result;
}
Wide element(const std::vector<Number> &array, Wide index) {
    computable(1 <= index && index <= Wide(array.size()));
    return array[size_t(index - 1)];
}
Wide cell(const std::vector<std::vector<Number>> &rows, Wide row, Wide index) {
    computable(1 <= row && row <= Wide(rows.size()));
    return element(rows[size_t(row - 1)], index);
}
Wide square_root(Wide a) {
    computable(a >= 0 && !huge(a));
    Wide root = 0;
    for (Wide bit = Wide(1) << 62; bit > 0; bit /= 2)
        if ((root + bit) * (root + bit) <= a) root += bit;
    return root;
}
Wide long_value(const std::vector<Number> &digits) {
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

// Reading.
bool blank(size_t position) { return position >= text.size() || (text[position] && std::strchr(" \t\r\n", text[position])); }
bool sees(const std::string &word, size_t position) { return text.compare(position, word.size(), word) == 0 && blank(position + word.size()); }

void separator() {
    if (!line_start) require(at < text.size() && text[at] == ' ', "a space"), at++;
    line_start = false;
}

void end_line() {
    require(at < text.size() && text[at] == '\n', "the end of the line");
    at++, line_start = true;
}

std::string token() {
    separator();
    const size_t start = at;
    while (!blank(at)) at++;
    return text.substr(start, at - start);
}

void literal(const std::string &word) { require(token() == word, word.c_str()); }

void prefix(const std::string &word) {
    separator();
    require(text.compare(at, word.size(), word) == 0, word.c_str());
    at += word.size(), line_start = true;
}

// Gives back all but the first characters of a token, because the next part follows with no space.
void shorten(std::string &token, size_t length) {
    if (length < token.size()) at -= token.size() - length, token.resize(length);
}

// Whether the next line contains exactly these words. For no words, whether only white space remains.
bool sees_line(const Words &words) {
    size_t position = at;
    for (const std::string &word : words) {
        while (position < text.size() && blank(position)) position++;
        if (!sees(word, position)) return false;
        position += word.size();
    }
    for (; position < text.size() && (text[position] != '\n' || words.empty()); position++)
        if (!blank(position)) return false;
    return true;
}

// Reads a number with least to most decimals. Returns it with the most decimals and no decimal point.
Number number(size_t least, size_t most, Wide low, Wide high, bool glued, const char *what) {
    std::string digits = token();
    const bool negative = digits[0] == '-';
    digits.erase(0, negative);
    if (glued) shorten(digits, digits.find_first_not_of(most ? ".0123456789" : "0123456789"));
    const size_t whole = std::min(digits.find('.'), digits.size());
    require(whole > 0 && whole < 20 && (whole == 1 || digits[0] != '0') && digits.size() != whole + 1, what);
    const size_t decimals = digits.erase(whole, 1).size() - whole;
    require(least <= decimals && decimals <= most, what);
    Wide value = 0;
    for (const char digit : digits.append(most - decimals, '0')) require('0' <= digit && digit <= '9', what), value = value * 10 + (digit - '0');
    require(!negative || value != 0, what);
    value = negative ? -value : value;
    require(narrow(low) <= value && value <= narrow(high), what);
    return Number(value);
}

// Reads an integer with leading zeros.
Number padded(size_t width, Wide low, Wide high, bool glued, const char *what) {
    std::string digits = token();
    if (glued) shorten(digits, width);
    require(digits.size() == width && digits.find_first_not_of("0123456789") == std::string::npos, what);
    const Number value = std::stoll(digits);
    return require(low <= value && value <= high, what), value;
}

Number word(const Words &words, bool glued, const char *what) {
    std::string found = token();
    size_t longest = 0;
    for (const std::string &word : words)
        if (found.compare(0, word.size(), word) == 0) longest = std::max(longest, word.size());
    if (glued) shorten(found, longest);
    const size_t position = std::find(words.begin(), words.end(), found) - words.begin();
    return require(position < words.size(), what), position;
}

// Returns the length of the string without its sign.
Number string(const char *members, bool has_sign, Wide low, Wide high, bool glued, std::vector<Number> &characters, const char *what) {
    characters.clear();
    if (low <= 0 && 0 <= high && (at == text.size() || text[at] == '\n')) return 0;
    separator();
    const size_t sign = has_sign && text[at] == '-', start = at + sign;
    at = start + std::strspn(text.c_str() + start, members);
    while (at > start && text[at - 1] == ' ') at--;
    if (glued) at = start + size_t(std::min<Wide>(at - start, std::max<Wide>(high, 0)));
    require(at > start && text[start] != ' ' && (glued || blank(at)) && low <= Wide(at - start) && Wide(at - start) <= high, what);
    characters.assign(text.begin() + start - sign, text.begin() + at);
    return at - start;
}

void read_input();

}  // namespace spec

int main() {
    char block[1 << 16];
    while (const size_t size = std::fread(block, 1, sizeof block, stdin)) spec::text.append(block, size);
    spec::read_input();
    spec::require(spec::at == spec::text.size(), "the end of the file");
    return VALID;
}
