// The rules of testlib's stock checkers, on testlib's own readers, to compare verdicts and speed with.
// The environment variable CHECKER picks one by name.
#include "testlib.h"

using std::string;

static void insist(bool holds, TResult otherwise) {
    if (!holds) quit(otherwise, "refused");
}

static bool bothGoOn() { return !ans.seekEof() && !ouf.seekEof(); }

static std::vector<string> split(const string &line) {
    std::istringstream words(line);
    return {std::istream_iterator<string>(words), {}};
}

static std::vector<long long> restAsIntegers(InStream &file) {
    std::vector<long long> values;
    while (!file.seekEof()) values.push_back(file.readLong());
    std::sort(values.begin(), values.end());
    return values;
}

static void oneYesOrNo() {
    auto read = [](InStream &file) {
        string word = upperCase(file.readWord());
        if (word != "YES" && word != "NO") file.quit(_pe, "refused");
        return word;
    };
    string expected = read(ans);
    insist(read(ouf) == expected, _wa);
}

int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    const string name = getenv("CHECKER");
    string expected, found;
    if (name == "wcmp" || name == "nyesno") {
        const bool words = name == "wcmp";
        while (bothGoOn()) {
            if (!words) {
                oneYesOrNo();
                continue;
            }
            ans.readWordTo(expected);
            ouf.readWordTo(found);
            insist(expected == found, _wa);
        }
        insist(ans.seekEof() && ouf.seekEof(), _wa);
    } else if (name == "lcmp" || name == "fcmp") {
        while (!ans.eof()) {
            expected = ans.readString();
            if (expected.empty() && ans.eof()) break;
            found = ouf.readString();
            insist(name == "lcmp" ? split(expected) == split(found) : expected == found, _wa);
        }
    } else if (name == "ncmp" || name == "uncmp") {
        for (const bool ordered = name == "ncmp"; ordered && bothGoOn();) {
            long long value = ans.readLong();
            insist(ouf.readLong() == value, _wa);
        }
        auto values = restAsIntegers(ans);
        insist(restAsIntegers(ouf) == values, _wa);
    } else if (name == "hcmp") {
        pattern integer("0|-?[1-9][0-9]*");
        expected = ans.readWord();
        insist(integer.matches(expected) && ans.seekEof(), _fail);
        found = ouf.readWord();
        insist(integer.matches(found), _pe);
        insist(found == expected, _wa);
    } else if (name == "yesno") {
        oneYesOrNo();
    } else {
        const double tolerance = name == "rcmp4" ? 1e-4 : name == "rcmp6" ? 1e-6 : 1e-9;
        while (!ans.seekEof()) {
            double value = ans.readDouble();
            insist(doubleCompare(value, ouf.readDouble(), tolerance), _wa);
        }
    }
    quit(_ok, "accepted");
}
