// `spawn N PROGRAM` starts PROGRAM N times on the same input: the least that any judge must do.
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int, char *argv[]) {
    char *nothing[] = {nullptr};
    for (int left = atoi(argv[1]); left > 0; left--) {
        pid_t child;
        int status;
        lseek(0, 0, SEEK_SET);
        if (posix_spawn(&child, argv[2], nullptr, nullptr, argv + 2, nothing)) return 1;
        if (waitpid(child, &status, 0) != child || status != 0) return 1;
    }
}
