// A validator for the rules that input.spec cannot state. It runs after the spec, so the layout and
// the ranges are already checked. Exit code 0 accepts the input. A testlib validator works too.
#include <iostream>

int main() {
    int n;
    long long sum = 0, a;
    std::cin >> n;
    while (n-- > 0 && std::cin >> a) sum += a;
    if (sum % 1000 == 999) {
        std::cerr << "the sum " << sum << " ends in 999" << std::endl;
        return 1;
    }
}
