// Cairn's standard checkers. The settings are a checker's name and its arguments, as in "float 1e-6".
#include <algorithm>
#include <initializer_list>

namespace cairn {

using Tokens = std::vector<std::string>;

std::string lower(std::string text) {
    for (char &byte : text)
        if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
    return text;
}

class Comparison {
    // testlib adds this to a tolerance, so that an error of exactly the tolerance is accepted.
    const double SLACK = 1e-15;
    enum Values { TEXT, INTEGERS, HUGE_INTEGERS, YES_OR_NO, REALS, MIXED } values = TEXT;
    bool exact_gaps = false;
    const std::string name;
    File output, answer;
    bool ignore_case = false;
    double absolute = 0, relative = 0;
    // The verdict on an output that is too short or too long.
    Verdict wrong_length = WRONG_ANSWER;

    bool is(std::initializer_list<const char *> names) const {
        return std::find(names.begin(), names.end(), name) != names.end();
    }

    void read_kattis_flags(const Tokens &flags) {
        ignore_case = output.all_spaces = answer.all_spaces = true;
        for (size_t at = 1; at < flags.size(); at++) {
            const std::string &flag = flags[at];
            if (flag == "case_sensitive") ignore_case = false;
            if (flag == "space_change_sensitive") exact_gaps = true;
            if (flag.compare(0, 6, "float_") != 0) continue;
            const double tolerance = Real(flags.at(++at)).value();
            if (flag != "float_relative_tolerance") absolute = tolerance;
            if (flag != "float_absolute_tolerance") relative = tolerance;
            values = MIXED;
        }
    }

    // Reads the next token, which must have the format of the compared values.
    std::string value(File &file) const {
        const std::string token = file.token();
        const auto require = [&](bool fits, const char *form) {
            if (!fits) file.mismatch(WRONG_FORMAT, form, token);
        };
        if (values == INTEGERS) require(is_integer(token), "a plain 64-bit integer");
        if (values == HUGE_INTEGERS) require(is_canonical(token), "a plain integer");
        if (values == YES_OR_NO) require(lower(token) == "yes" || lower(token) == "no", "YES or NO");
        if (values == REALS) require(Real(token).is_number, "a decimal number");
        return token;
    }

    Tokens remaining_values(File &file) const {
        Tokens tokens;
        while (file.has_token()) tokens.push_back(value(file));
        return tokens;
    }

    bool agree(const std::string &found, const std::string &expected) const {
        if (found == expected || (ignore_case && lower(found) == lower(expected))) return true;
        if (values != REALS && values != MIXED) return false;
        const Real real(found), wanted(expected);
        if (!real.is_number || !wanted.is_number) return false;
        if (values == REALS) return real.is_near_for_testlib(wanted, absolute + SLACK);
        if (name == "float" && real.is_whole && wanted.is_whole) return real.is_same_integer(wanted);
        return real.is_near(wanted, absolute, relative);
    }

    void compare_next(const std::string &expected) {
        const std::string found = value(output);
        if (!agree(found, expected)) output.mismatch(WRONG_ANSWER, shown(expected), found);
    }

    static std::string gap(File &file) {
        const size_t start = file.at;
        file.has_token();
        return file.text.substr(start, file.at - start);
    }

    // Whether the answer has no more lines. As in testlib, an empty last line does not count.
    bool answer_has_ended() const {
        const std::string rest = answer.text.substr(answer.at, 3);
        return rest.empty() || rest == "\n" || rest == "\r\n";
    }

    static std::string rest_of_line(File &file) {
        const size_t start = file.at;
        file.at = std::min(file.text.find('\n', start), file.text.size());
        const bool crlf = file.at > start && file.at < file.text.size() && file.text[file.at - 1] == '\r';
        return file.text.substr(start, file.at - start - crlf);
    }

    void exact_lines() {
        for (; !answer_has_ended(); output.next_line(), answer.next_line()) {
            const std::string expected = rest_of_line(answer), found = rest_of_line(output);
            if (found != expected) output.mismatch(WRONG_ANSWER, shown(expected), found);
        }
    }

    void tokens_by_line() {
        for (; !answer_has_ended(); output.next_line(), answer.next_line()) {
            while (answer.line_has_token()) {
                if (!output.line_has_token()) output.mismatch(WRONG_ANSWER, shown(answer.token()), "");
                compare_next(answer.token());
            }
            if (output.line_has_token()) output.mismatch(WRONG_ANSWER, "the end of the line", output.token());
        }
    }

    void sequence() {
        for (;; compare_next(value(answer))) {
            if (exact_gaps && gap(output) != gap(answer)) output.reject(WRONG_ANSWER, "the white space differs");
            const bool expects = answer.has_token(), has = output.has_token();
            if (!expects && !has) return;
            // A missing number counts as a malformed number.
            if (expects && (has || values == REALS)) continue;
            if (values == INTEGERS) remaining_values(answer), remaining_values(output);
            output.reject(wrong_length, has ? "the output is too long" : "the output is too short");
        }
    }

    void single_value() {
        const std::string expected = value(answer);
        if (values == HUGE_INTEGERS) answer.require_end(JURY_FAILURE);
        compare_next(expected);
    }

    void same_items(Tokens found, Tokens expected) const {
        std::sort(found.begin(), found.end());
        std::sort(expected.begin(), expected.end());
        const auto differing = std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
        if (differing.first != found.end() && (differing.second == expected.end() || *differing.first < *differing.second))
            output.reject(WRONG_ANSWER, "found an extra " + shown(*differing.first));
        if (differing.second != expected.end()) output.reject(WRONG_ANSWER, shown(*differing.second) + " is missing");
    }

    // Reads at most `most` tokens, so that a huge output needs no more memory than the answer.
    static Tokens tokens_of_line(File &file, size_t most = -1) {
        Tokens tokens;
        while (tokens.size() < most && file.line_has_token()) tokens.push_back(file.token());
        return tokens;
    }

    static Tokens filled_lines(File &file, size_t most = -1) {
        Tokens lines;
        while (lines.size() < most && file.has_token()) {
            lines.push_back(file.token());
            while (file.line_has_token()) lines.back() += " " + file.token();
        }
        return lines;
    }

    // Blank lines in the output are skipped, but a blank line in the answer is an empty set.
    void sets_per_line() {
        for (;; output.next_line(), answer.next_line()) {
            if (answer.line_has_token()) output.has_token();
            else if (answer.at == answer.text.size()) return;
            const Tokens expected = tokens_of_line(answer);
            same_items(tokens_of_line(output, expected.size() + 1), expected);
        }
    }

public:
    explicit Comparison(const Call &call)
        : name(call.settings[0]), output(call.output, "the output", false), answer(call.answer, "the jury's answer", true) {
        if (name != "kattis") output.skip_byte_order_mark();
        if (is({"tokens", "lines", "exact", "float", "unordered-lines", "set-per-line"})) answer.skip_byte_order_mark();
        if (is({"lcmp", "fcmp", "hcmp", "yesno", "rcmp4", "rcmp6", "rcmp9"})) wrong_length = WRONG_FORMAT;
        if (is({"ncmp", "uncmp"})) values = INTEGERS;
        if (is({"hcmp"})) values = HUGE_INTEGERS;
        if (is({"yesno", "nyesno"})) values = YES_OR_NO, ignore_case = true;
        if (is({"rcmp4", "rcmp6", "rcmp9"})) values = REALS, absolute = Real("1e-" + name.substr(4)).value();
        if (is({"lcmp"})) output.all_spaces = answer.all_spaces = true;
        if (is({"kattis"})) read_kattis_flags(call.settings);
        if (is({"float"})) {
            const double tolerance = Real(call.settings.at(1)).value();
            // The slack must stay much smaller than the tolerance, even if that is tiny.
            values = MIXED, absolute = relative = tolerance + std::min(SLACK, tolerance / 1e3);
        }
    }

    void run() {
        if (is({"exact", "fcmp"})) {
            exact_lines();
        } else if (is({"lines", "lcmp"})) {
            tokens_by_line();
        } else if (is({"hcmp", "yesno"})) {
            single_value();
        } else if (is({"set-per-line"})) {
            sets_per_line();
        } else if (is({"unordered-lines"})) {
            const Tokens expected = filled_lines(answer);
            same_items(filled_lines(output, expected.size() + 1), expected);
        } else if (is({"uncmp"})) {
            const Tokens expected = remaining_values(answer);
            Tokens found;
            while (output.has_token()) {
                found.push_back(value(output));
                if (found.size() > expected.size() + 1) found.pop_back();
            }
            same_items(found, expected);
        } else if (is({"tokens", "float", "wcmp", "ncmp", "nyesno", "rcmp4", "rcmp6", "rcmp9", "kattis"})) {
            sequence();
        } else {
            quit(JURY_FAILURE, "there is no standard checker " + shown(name));
        }
        output.require_end(wrong_length);
    }
};

std::string check(const Call &call) {
    Comparison(call).run();
    return "the output matches the answer";
}

}  // namespace cairn
