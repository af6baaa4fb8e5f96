// Decimal numbers of any length and magnitude. "nan", "inf", hexadecimal and "1e" are not numbers.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

namespace cairn {

inline double shifted(double value, long long places) {
    if (places == 0 || value == 0) return value;
    // It multiplies twice, because the power alone may overflow when the result does not.
    places = std::max(-1000LL, std::min(places, 1000LL));
    return value * std::pow(10.0, places / 2) * std::pow(10.0, places - places / 2);
}

struct Real {
    bool is_number = false, is_whole = false, negative = false;
    // The digits from the first nonzero one.
    std::string digits;
    // The value is mantissa * 10^scale. The scale is 0 for every number that fits in a double.
    double mantissa = 0;
    long long scale = 0;

    explicit Real(const std::string &token) {
        size_t at = 0;
        const auto eat = [&](char a, char b) { return (token[at] == a || token[at] == b) && ++at; };
        const auto minus = [&] { return eat('+', '-') && token[at - 1] == '-'; };
        const auto run = [&] {
            const size_t start = at;
            while (token[at] >= '0' && token[at] <= '9') at++;
            return token.substr(start, at - start);
        };
        negative = minus();
        digits = run();
        long long point = digits.size(), exponent = 0;
        is_whole = !digits.empty() && at == token.size();
        if (eat('.', '.')) digits += run();
        if (digits.empty()) return;
        if (eat('e', 'E')) {
            const bool below = minus();
            const std::string power = run();
            if (power.empty()) return;
            for (char digit : power) exponent = std::min(exponent * 10 + (digit - '0'), 1LL << 58);
            if (below) exponent = -exponent;
        }
        is_number = at == token.size();
        const size_t zeros = std::min(digits.find_first_not_of('0'), digits.size());
        digits.erase(0, zeros);
        point += exponent - static_cast<long long>(zeros);
        const auto times_ten_to = [&](long long power) {
            return std::strtod(((negative ? "-0." : "0.") + digits + "e" + std::to_string(power)).c_str(), nullptr);
        };
        mantissa = times_ten_to(std::max(-400LL, std::min(point, 400LL)));
        if (!std::isnormal(mantissa) && !digits.empty()) mantissa = times_ten_to(0), scale = point;
    }

    double value() const { return shifted(mantissa, scale); }

    bool is_same_integer(const Real &other) const {
        return digits == other.digits && (negative == other.negative || digits.empty());
    }

    bool is_near(const Real &expected, double absolute, double relative) const {
        // At the scale of the larger number nothing overflows, and anything that underflows is negligible.
        const long long unit = mantissa == 0 ? expected.scale : expected.mantissa == 0 ? scale : std::max(scale, expected.scale);
        const double wanted = shifted(expected.mantissa, expected.scale - unit);
        const double error = std::fabs(shifted(mantissa, scale - unit) - wanted);
        return error <= shifted(absolute, -unit) || error <= relative * std::fabs(wanted);
    }

    bool is_near_for_testlib(const Real &expected, double tolerance) const {
        const double found = value(), wanted = expected.value();
        const bool found_is_huge = std::fabs(found) > 1e300, wanted_is_huge = std::fabs(wanted) > 1e300;
        if (found_is_huge || wanted_is_huge) return found_is_huge && wanted_is_huge && (found > 0) == (wanted > 0);
        const double one = wanted * (1 - tolerance), other = wanted * (1 + tolerance);
        return std::fabs(found - wanted) <= tolerance || (std::min(one, other) <= found && found <= std::max(one, other));
    }
};

}  // namespace cairn
