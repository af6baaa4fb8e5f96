// A Public Sale validator with the exit codes of the ICPC format, which BAPCtools and Cairn both run.
#include <cstdio>

int main() {
    int m, n;
    while (scanf("%d %d", &m, &n) == 2)
        if (m < 1 || m > 20 || n < 1 || n > 20) return 43;
    return feof(stdin) ? 42 : 43;
}
