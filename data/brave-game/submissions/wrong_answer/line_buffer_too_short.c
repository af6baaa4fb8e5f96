// The line "1000 1000" fills the buffer, and the unread line break is then read as a case.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[10];
    int n = 1, m = 1;
    fgets(line, sizeof line, stdin);
    for (int cases = atoi(line); cases > 0; cases--) {
        fgets(line, sizeof line, stdin);
        sscanf(line, "%d %d", &n, &m);
        puts(n % (m + 1) == 0 ? "second" : "first");
    }
    return 0;
}
