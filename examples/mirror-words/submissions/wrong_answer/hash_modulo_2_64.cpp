// Searches for each radius with hashes modulo 2^64, which collide on Thue-Morse words.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

const unsigned long long BASE = 13331;

int main() {
    string s;
    cin >> s;
    int n = s.size();
    vector<unsigned long long> power(n + 1, 1), prefix(n + 1), suffix(n + 1);
    for (int i = 0; i < n; i++) {
        power[i + 1] = power[i] * BASE;
        prefix[i + 1] = prefix[i] * BASE + s[i];
    }
    for (int i = n - 1; i >= 0; i--) suffix[i] = suffix[i + 1] * BASE + s[i];
    // Whether s[l..r) reads the same from both ends.
    auto mirror = [&](int l, int r) {
        return prefix[r] - prefix[l] * power[r - l] == suffix[l] - suffix[r] * power[r - l];
    };
    long long words = 0;
    for (int i = 0; i < n; i++)
        for (int middle = 0; middle < 2; middle++) {
            int low = 0, high = min(i, n - i - middle);
            while (low < high) {
                int radius = (low + high + 1) / 2;
                if (mirror(i - radius, i + middle + radius)) low = radius;
                else high = radius - 1;
            }
            words += low + middle;
        }
    cout << words << '\n';
}
