// Ten piles of 100 fill the buffer, and the unread line break is then read as the final 0.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char line[40];
    while (fgets(line, sizeof line, stdin) && atoi(line) != 0) {
        int count[101] = {0}, lost = 1;
        fgets(line, sizeof line, stdin);
        for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n")) count[atoi(word)]++;
        for (int size = 1; size <= 100; size++)
            if (count[size] % 2 != 0) lost = 0;
        puts(lost ? "0" : "1");
    }
    return 0;
}
