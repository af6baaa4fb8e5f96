// Uses a beginner's slow I/O: cin, and endl after every answer.
#include <iostream>
using namespace std;

int main() {
    int m, a[100];
    while (cin >> m && m != 0) {
        for (int i = 0; i < m; i++) cin >> a[i];
        int x = 0, moves = 0;
        for (int i = 0; i < m; i++) x ^= a[i];
        for (int i = 0; i < m; i++)
            if ((a[i] ^ x) < a[i]) moves++;
        cout << moves << endl;
    }
    return 0;
}
