// Copies the mirrored radius without limiting it to the known palindrome.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    string s;
    cin >> s;
    string text = "#";
    for (char letter : s) {
        text += letter;
        text += '#';
    }
    int n = text.size();
    vector<int> radius(n);
    long long words = 0;
    // The palindrome around `centre` reaches farthest to the right, to the position `right`.
    for (int i = 0, centre = 0, right = 0; i < n; i++) {
        int r = i < right ? radius[2 * centre - i] : 0;
        while (i - r > 0 && i + r + 1 < n && text[i - r - 1] == text[i + r + 1]) r++;
        radius[i] = r;
        if (i + r > right) {
            centre = i;
            right = i + r;
        }
        words += (r + 1) / 2;
    }
    cout << words << '\n';
}
