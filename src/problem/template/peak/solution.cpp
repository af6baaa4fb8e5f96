#include <iostream>

int ask(int i) {
    std::cout << "? " << i << std::endl;
    int a;
    std::cin >> a;
    return a;
}

int main() {
    int low = 1, high;
    std::cin >> high;
    while (low < high) {
        const int middle = (low + high) / 2, here = ask(middle);
        if (here < ask(middle + 1)) low = middle + 1;
        else high = middle;
    }
    std::cout << "! " << low << std::endl;
}
