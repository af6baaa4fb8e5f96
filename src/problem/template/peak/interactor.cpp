// An interactor. Cairn calls it as `interactor INPUT LOG ANSWER`, and connects its standard streams to
// the solution. Exit code 0 accepts the solution, 1 is a wrong answer, and 3 is a jury failure.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

const int MAX_QUESTIONS = 40;

int verdict(int code, const std::string &message) {
    std::cerr << (code == 0 ? "ok " : code == 1 ? "wrong answer " : "FAIL ") << message << std::endl;
    return code;
}

int main(int argc, char *argv[]) {
    std::ifstream input(argc > 1 ? argv[1] : "");
    int n;
    if (!(input >> n)) return verdict(3, "cannot read the input");
    std::vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) input >> a[i];

    std::cout << n << std::endl;
    for (int asked = 0;; asked++) {
        std::string kind;
        int i;
        if (!(std::cin >> kind >> i) || (kind != "?" && kind != "!") || i < 1 || i > n)
            return verdict(1, "expected `? i` or `! i` with i from 1 to n");
        if (kind == "!") {
            const bool is_peak = (i == 1 || a[i] >= a[i - 1]) && (i == n || a[i] >= a[i + 1]);
            return is_peak ? verdict(0, "this is a peak") : verdict(1, "this is not a peak");
        }
        if (asked == MAX_QUESTIONS) return verdict(1, "too many questions");
        std::cout << a[i] << std::endl;
    }
}
