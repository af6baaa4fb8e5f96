// The code that all portable checkers share: it reads tokens, reports a verdict and defines main().
// An adapter and cairn::SETTINGS come before this file, and a definition of check() after it.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace cairn {

enum Verdict { ACCEPTED, WRONG_ANSWER, WRONG_FORMAT, JURY_FAILURE };

[[noreturn]] inline void quit(Verdict verdict, const std::string &message) {
    const char *const prefixes[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
    std::fprintf(stderr, "%s %s\n", prefixes[verdict], message.c_str());
    std::exit(exit_code(verdict));
}

// Formats any token for a message, as short printable text.
inline std::string shown(const std::string &token) {
    if (token.empty()) return "nothing";
    std::string text = "\"";
    for (unsigned char byte : token.substr(0, 32)) {
        char escape[8];
        std::snprintf(escape, sizeof escape, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
        text += escape;
    }
    return text + (token.size() > 32 ? "...\"" : "\"");
}

// Whether it is an integer of any length, with no plus sign, no leading zero and no "-0".
inline bool is_canonical(const std::string &token) {
    const size_t start = !token.empty() && token[0] == '-';
    return token == "0" || (token.size() > start && token[start] != '0' &&
                            token.find_first_not_of("0123456789", start) == std::string::npos);
}

inline bool is_integer(const std::string &token) {
    if (!is_canonical(token)) return false;
    const std::string limit = token[0] == '-' ? "-9223372036854775808" : "9223372036854775807";
    return token.size() < limit.size() || (token.size() == limit.size() && token <= limit);
}

struct File {
    std::string name, text;
    bool is_jurys;
    size_t at = 0;
    long long line = 1;
    // Whether form feed and vertical tab separate tokens too.
    bool all_spaces = false;

    File(const std::string &path, const char *name, bool is_jurys) : name(name), is_jurys(is_jurys) {
        std::FILE *file = path == "-" ? stdin : fopen(path.c_str(), "rb");
        if (!file) quit(JURY_FAILURE, "cannot open " + this->name);
        static char block[1 << 16];
        while (size_t count = std::fread(block, 1, sizeof block, file)) text.append(block, count);
        if (std::ferror(file)) quit(JURY_FAILURE, "cannot read " + this->name);
        std::fclose(file);
    }

    void skip_byte_order_mark() { at = text.compare(0, 3, "\xEF\xBB\xBF") == 0 ? 3 : 0; }

    bool separates(char byte) const {
        return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' ||
               (all_spaces && (byte == '\f' || byte == '\v'));
    }

    // Moves to the next token of this line, and returns whether there is one.
    bool line_has_token() {
        while (at < text.size() && text[at] != '\n' && separates(text[at])) at++;
        return at < text.size() && text[at] != '\n';
    }

    // Consumes a line break, if the cursor is at one.
    bool next_line() {
        if (at == text.size() || text[at] != '\n') return false;
        at++, line++;
        return true;
    }

    // Moves to the next token, even on a later line, and returns whether there is one.
    bool has_token() {
        while (!line_has_token())
            if (!next_line()) return false;
        return true;
    }

    // Reads the next token. The result is empty at the end of the file.
    std::string token() {
        has_token();
        const size_t start = at;
        while (at < text.size() && !separates(text[at])) at++;
        return text.substr(start, at - start);
    }

    // Exits with this verdict for the contestant's output, and with a jury failure for the jury's files.
    [[noreturn]] void reject(Verdict verdict, const std::string &fault) const {
        const std::string place = "line " + std::to_string(line) + ": ";
        quit(is_jurys ? JURY_FAILURE : verdict, (is_jurys ? "in " + name + ", " : "") + place + fault);
    }

    [[noreturn]] void mismatch(Verdict verdict, const std::string &expected, const std::string &found) const {
        reject(verdict, "expected " + expected + ", found " + shown(found));
    }

    void require_end(Verdict verdict) {
        all_spaces = false;
        if (has_token()) mismatch(verdict, "the end of the file", token());
    }
};

struct Call {
    std::string input, output, answer;
    std::vector<std::string> settings;
};

// Returns the message for an accepted output.
std::string check(const Call &call);

}  // namespace cairn

int main(int argc, char **argv) {
    using namespace cairn;
    std::vector<std::string> words = testlib_arguments(argc, argv);
    if (words.size() < 3) quit(JURY_FAILURE, "too few arguments");
    words.insert(words.begin() + 3, SETTINGS.begin(), SETTINGS.end());
    if (words.size() < 4) quit(JURY_FAILURE, "the arguments do not name a checker or a mode");
    quit(ACCEPTED, check({words[0], words[1], words[2], {words.begin() + 3, words.end()}}));
}
