// Uses a beginner's slow I/O: cin, and endl after every line.
#include <iostream>
using namespace std;

int main() {
    int m, n;
    while (cin >> m >> n) {
        if (m <= n) {
            for (int bid = m; bid < n; bid++) cout << bid << " ";
            cout << n << endl;
        } else if (m % (n + 1) == 0) {
            cout << "none" << endl;
        } else {
            cout << m % (n + 1) << endl;
        }
    }
    return 0;
}
