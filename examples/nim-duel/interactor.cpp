// The perfect opponent. Called as testlib's interactors are: interactor INPUT LOGFILE [ANSWER].
// It talks on stdin and stdout, and gives the verdict itself, so it needs neither of the last two.
#include <algorithm>
#include <cctype>
#include <csignal>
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

int read_number(const string &where) {
    string word = read_word(stdin);
    if (!is_number(word)) quit(WRONG_FORMAT, where + ": expected a pile and a count, found " + shown(word));
    return stoi(word);
}

int xor_of(const vector<int> &piles) {
    int x = 0;
    for (int size : piles) x ^= size;
    return x;
}

bool all_empty(const vector<int> &piles) { return *max_element(piles.begin(), piles.end()) == 0; }

// A pile's index and a count: a winning move if there is one, or else an arbitrary but repeatable one.
pair<int, int> choose_move(const vector<int> &piles) {
    int x = xor_of(piles);
    for (size_t i = 0; i < piles.size(); i++)
        if ((piles[i] ^ x) < piles[i]) return {i, piles[i] - (piles[i] ^ x)};
    static unsigned state = 1;
    for (;;) {
        state = state * 1664525 + 1013904223;
        int i = (state >> 24) * piles.size() >> 8;
        if (piles[i] > 0) return {i, 1 + (state >> 16 & 255) % min(piles[i], 10)};
    }
}

int main(int argc, char **argv) {
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);  // A contestant that has stopped listening must not kill the judge.
#endif
    if (argc < 3) quit(FAIL, "usage: interactor INPUT LOGFILE [ANSWER]");
    FILE *input = fopen(argv[1], "r");
    int n;
    if (!input || fscanf(input, "%d", &n) != 1 || n < 1 || n > 256) quit(FAIL, "cannot read the input");
    vector<int> piles(n);
    for (int &size : piles)
        if (fscanf(input, "%d", &size) != 1 || size < 1) quit(FAIL, "cannot read the input");
    if (xor_of(piles) == 0) quit(FAIL, "the starting position cannot be won");

    printf("%d\n", n);
    for (int i = 0; i < n; i++) printf("%d%c", piles[i], i + 1 < n ? ' ' : '\n');
    fflush(stdout);

    string mistake;
    for (int move = 1;; move++) {
        string where = "move " + to_string(move);
        int pile = read_number(where), taken = read_number(where);
        where += " (" + to_string(taken) + " from pile " + to_string(pile) + ")";
        if (pile < 1 || pile > n) quit(WRONG_ANSWER, where + ": the piles are numbered 1 to " + to_string(n));
        int &size = piles[pile - 1];
        if (taken == 0) quit(WRONG_ANSWER, where + ": a move takes at least one stone");
        if (taken > size) quit(WRONG_ANSWER, where + ": that pile holds " + to_string(size));
        size -= taken;
        if (all_empty(piles)) break;
        if (mistake.empty() && xor_of(piles) != 0) mistake = where;

        pair<int, int> reply = choose_move(piles);
        int index = reply.first, count = reply.second;
        piles[index] -= count;
        printf("%d %d\n", index + 1, count);
        fflush(stdout);
        if (all_empty(piles)) quit(WRONG_ANSWER, "the judge took the last stone; " + mistake + " gave the game away");
    }
    fclose(stdout);  // A winner that waits for one more move sees the end of its input.
    string extra = read_word(stdin);
    if (!extra.empty()) quit(WRONG_FORMAT, "after the last stone: found " + shown(extra));
    quit(OK, "the contestant took the last stone");
}
