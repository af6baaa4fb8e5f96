// Counts in 32 bits, which is too few for a long string with a period of one or two letters.
#include <algorithm>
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
    int words = 0;
    // The palindrome around `centre` reaches farthest to the right, to the position `right`.
    for (int i = 0, centre = 0, right = 0; i < n; i++) {
        int r = i < right ? min(radius[2 * centre - i], right - i) : 0;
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
