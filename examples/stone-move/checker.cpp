// Accepts any winning move. Called as testlib's checkers are: checker INPUT OUTPUT ANSWER.
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using namespace std;

enum Verdict { OK, WRONG_ANSWER, WRONG_FORMAT, FAIL };

[[noreturn]] void quit(Verdict verdict, const string &message) {
    const char *prefix[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
    fprintf(stderr, "%s %s\n", prefix[verdict], message.c_str());
    exit(verdict);
}

// The next word, or "" at the end. It is cut short and made printable, so any bytes are safe to quote.
string read_word(FILE *file) {
    string word;
    int c = getc(file);
    while (isspace(c)) c = getc(file);
    for (; c != EOF && !isspace(c) && word.size() < 20; c = getc(file)) word += isprint(c) ? c : '?';
    return word;
}

// A number of up to nine digits, with no sign and no leading zero.
bool is_number(const string &word) {
    return !word.empty() && word.size() <= 9 && word.find_first_not_of("0123456789") == string::npos &&
           (word[0] != '0' || word == "0");
}

string shown(const string &word) { return word.empty() ? "the end of the output" : '"' + word + '"'; }

FILE *open_text(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) quit(FAIL, string("cannot open ") + path);
    // Skips a byte-order mark. Anything else that starts like one is junk, and stays junk.
    int first = getc(file);
    if (first != 0xEF || getc(file) != 0xBB || getc(file) != 0xBF) ungetc(first, file);
    return file;
}

int read_input(FILE *input, int most) {
    string word = read_word(input);
    if (!is_number(word) || word == "0" || stoi(word) > most) quit(FAIL, "the input is not valid");
    return stoi(word);
}

// The player to move loses when the piles that are not empty pair up into equal sizes.
bool is_lost(const vector<int> &piles) {
    return all_of(piles.begin(), piles.end(),
                  [&](int size) { return size == 0 || count(piles.begin(), piles.end(), size) % 2 == 0; });
}

// The jury's answer and the contestant's output pass the same check; only the blame differs.
void check(const vector<vector<int>> &cases, FILE *file, bool jury) {
    string where;
    auto refuse = [&](Verdict verdict, const string &fault) {
        quit(jury ? FAIL : verdict, (jury ? "the jury's answer, " : "") + where + ": " + fault);
    };
    for (size_t c = 0; c < cases.size(); c++) {
        const vector<int> &before = cases[c];
        where = "case " + to_string(c + 1) + " (piles";
        for (int size : before) where += " " + to_string(size);
        where += ")";

        string word = read_word(file);
        if (word == "none") {
            if (!is_lost(before)) refuse(WRONG_ANSWER, "there is a winning move");
            continue;
        }
        vector<int> after;
        long long thrown = 0;
        int shrunk = 0;
        for (int size : before) {
            if (!after.empty()) word = read_word(file);
            if (!is_number(word)) refuse(WRONG_FORMAT, "expected the size of a pile, found " + shown(word));
            after.push_back(stoi(word));
            thrown += size - after.back();
            shrunk += after.back() < size;
        }
        if (shrunk != 1) refuse(WRONG_ANSWER, "the move takes from " + to_string(shrunk) + " piles, not from one");
        if (thrown < 1) refuse(WRONG_ANSWER, "the move throws no stone away");
        if (!is_lost(after)) refuse(WRONG_ANSWER, "the opponent can win after this move");
    }
    where = "after the last case";
    string extra = read_word(file);
    if (!extra.empty()) refuse(WRONG_FORMAT, "found " + shown(extra));
}

int main(int argc, char **argv) {
    if (argc < 4) quit(FAIL, "usage: checker INPUT OUTPUT ANSWER");
    FILE *input = open_text(argv[1]);
    vector<vector<int>> cases(read_input(input, 1000000));
    for (vector<int> &piles : cases) {
        piles.resize(read_input(input, 1000));
        for (int &size : piles) size = read_input(input, 1000000);
    }
    check(cases, open_text(argv[3]), true);
    check(cases, open_text(argv[2]), false);
    quit(OK, to_string(cases.size()) + (cases.size() == 1 ? " case" : " cases"));
}
