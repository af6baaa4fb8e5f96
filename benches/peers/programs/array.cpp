// An array's generator (`array generate N`) and validator (`array`), as a setter writes them with testlib.
#include "testlib.h"

int main(int argc, char *argv[]) {
    if (argc > 1) {
        registerGen(argc, argv, 1);
        const int n = atoi(argv[2]);
        printf("%d\n", n);
        for (int i = 1; i <= n; i++) printf(i < n ? "%d " : "%d\n", rnd.next(1, 1000000000));
        return 0;
    }
    registerValidation(argc, argv);
    const int n = inf.readInt(1, 100000000, "n");
    inf.readEoln();
    inf.readInts(n, 1, 1000000000, "a");
    inf.readEoln();
    inf.readEof();
}
