// Reads the tokens of a file. Unless STRICT is set, any white space may separate them.
namespace spec {

using Words = std::vector<std::string>;

std::string text;
size_t at = 0;
// Whether no space comes before the next token.
bool line_start = true;
bool ignores_case = false;

std::string describe(const Rejection &rejection) {
    return "line " + std::to_string(1 + std::count(text.begin(), text.begin() + at, '\n')) + ": expected " + rejection.expected;
}

bool blank(size_t position) {
    return position >= text.size() || text[position] == ' ' || text[position] == '\n' || text[position] == '\r' || text[position] == '\t';
}

bool line_has_token() {
    while (at < text.size() && text[at] != '\n' && blank(at)) at++;
    return !blank(at);
}

bool has_token() {
    while (at < text.size() && blank(at)) at++;
    return at < text.size();
}

bool starts_with(const std::string &word, size_t position) {
    const auto folded = [](char letter) { return ignores_case && 'A' <= letter && letter <= 'Z' ? letter + 32 : letter; };
    const auto same = [&](char a, char b) { return folded(a) == folded(b); };
    return word.size() <= text.size() - position && std::equal(word.begin(), word.end(), text.begin() + position, same);
}

bool sees(const std::string &word, size_t position) { return starts_with(word, position) && blank(position + word.size()); }

[[noreturn]] void unexpected(const std::string &what) { throw Rejection{blank(at) ? WRONG : MALFORMED, what}; }

void skip_blanks_if_lenient() {
    if (!STRICT) has_token();
}

void separator() {
    skip_blanks_if_lenient();
    if (STRICT && !line_start) require(at < text.size() && text[at] == ' ', "a space"), at++;
    line_start = false;
}

void end_line() {
    if (STRICT) require(at < text.size() && text[at] == '\n', "the end of the line");
    if (!line_has_token() && at < text.size()) at++;
    line_start = true;
}

std::string peek_token() {
    size_t end = at;
    while (!blank(end)) end++;
    return text.substr(at, end - at);
}

void literal(const std::string &word) {
    separator();
    if (!sees(word, at)) unexpected(word);
    at += word.size();
}

void prefix(const std::string &word) {
    separator();
    if (!starts_with(word, at)) unexpected(word);
    at += word.size(), line_start = true;
}

// Whether these words come next. Afterwards `position` is at their end.
bool sees_words(const Words &words, size_t &position) {
    for (const std::string &word : words) {
        while (position < text.size() && blank(position)) position++;
        if (!sees(word, position)) return false;
        position += word.size();
    }
    return true;
}

// Whether the next line contains exactly these words. For no words, whether only white space remains.
bool sees_line(const Words &words) {
    skip_blanks_if_lenient();
    size_t position = at;
    if (!sees_words(words, position)) return false;
    for (; position < text.size() && (text[position] != '\n' || words.empty()); position++)
        if (!blank(position)) return false;
    return true;
}

// Parses a number with least to most decimals. The result has the most decimals and no decimal point.
bool parse_number(std::string digits, size_t least, size_t most, Wide &number) {
    const bool negative = digits[0] == '-';
    digits.erase(0, negative);
    const size_t whole = std::min(digits.find('.'), digits.size());
    if (whole == 0 || whole >= 20 || (whole > 1 && digits[0] == '0') || digits.size() == whole + 1) return false;
    const size_t decimals = digits.erase(whole, 1).size() - whole;
    if ((STRICT && decimals < least) || decimals > most) return false;
    number = 0;
    for (const char digit : digits.append(most - decimals, '0')) {
        if (digit < '0' || '9' < digit) return false;
        number = number * 10 + (digit - '0');
    }
    number = negative ? -number : number;
    return (!negative || number != 0) && number == narrow(number);
}

// The next token is not a valid value. An integer has the right form in any place.
[[noreturn]] void bad_value(const char *what) {
    Wide number;
    if (parse_number(peek_token(), 0, 0, number)) throw Rejection{WRONG, what};
    unexpected(what);
}

// The next token. If the next part follows it with no space, it is only a sign and these characters.
std::string number_token(bool glued, const char *characters) {
    separator();
    const std::string token = peek_token();
    return glued ? token.substr(0, token.find_first_not_of(characters, token[0] == '-')) : token;
}

Number number(size_t least, size_t most, Wide low, Wide high, bool glued, const char *what) {
    const std::string digits = number_token(glued, most ? ".0123456789" : "0123456789");
    Wide found;
    if (!parse_number(digits, least, most, found) || found < narrow(low) || narrow(high) < found) bad_value(what);
    return at += digits.size(), Number(found);
}

// Reads an integer with leading zeros.
Number padded(size_t width, Wide low, Wide high, bool glued, const char *what) {
    separator();
    const std::string digits = peek_token().substr(0, glued ? width : std::string::npos);
    if (digits.size() != width || digits.find_first_not_of("0123456789") != std::string::npos) bad_value(what);
    const Number found = std::stoll(digits);
    if (found < low || high < found) bad_value(what);
    return at += width, found;
}

Number word(const Words &words, bool glued, const char *what) {
    separator();
    size_t best = words.size();
    for (size_t i = 0; i < words.size(); i++)
        if ((glued ? starts_with(words[i], at) : sees(words[i], at)) && (best == words.size() || words[i].size() > words[best].size())) best = i;
    if (best == words.size()) bad_value(what);
    return at += words[best].size(), best;
}

// Returns the length of the string without its sign.
Number string(size_t slot, const char *members, bool has_sign, Wide low, Wide high, bool glued, Fault bad_length, const char *what) {
    clear(slot);
    if (low <= 0 && 0 <= high && (STRICT ? at == text.size() || text[at] == '\n' : high == 0 || !line_has_token())) return 0;
    separator();
    const size_t sign = has_sign && text[at] == '-', start = at + sign;
    size_t end = start + std::strspn(text.c_str() + start, members);
    while (end > start && text[end - 1] == ' ') end--;
    if (glued) end = start + size_t(std::min<Wide>(end - start, std::max<Wide>(high, 0)));
    if (end == start || text[start] == ' ' || !(glued || blank(end))) unexpected(what);
    if (Wide(end - start) < low || high < Wide(end - start)) throw Rejection{bad_length, what};
    elements[slot].assign(text.begin() + at, text.begin() + end);
    return at = end, end - start;
}

void read_input();

}  // namespace spec
