// Expands from every centre letter by letter, which is quadratic on periodic text.
#include <iostream>
#include <string>
using namespace std;

int main() {
    string s;
    cin >> s;
    int n = s.size();
    long long words = 0;
    for (int i = 0; i < n; i++)
        for (int gap = 0; gap < 2; gap++)
            for (int l = i, r = i + gap; l >= 0 && r < n && s[l] == s[r]; l--, r++) words++;
    cout << words << '\n';
}
