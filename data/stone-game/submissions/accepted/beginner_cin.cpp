// Uses a beginner's slow I/O: cin, and endl after every answer.
#include <algorithm>
#include <iostream>
using namespace std;

int main() {
    int n, a[10];
    while (cin >> n && n != 0) {
        for (int i = 0; i < n; i++) cin >> a[i];
        sort(a, a + n);
        bool lost = n % 2 == 0;
        for (int i = 0; i + 1 < n; i += 2)
            if (a[i] != a[i + 1]) lost = false;
        cout << (lost ? 0 : 1) << endl;
    }
    return 0;
}
