// Public Sale with testlib: `sale generate SEED`, `sale validate`, and the checker `sale IN OUT ANS`.
#include "testlib.h"

int main(int argc, char *argv[]) {
    const std::string job = argv[1];
    if (job == "generate") {
        registerGen(argc, argv, 1);
        for (int i = 0; i < 10; i++) println(rnd.next(1, 20), rnd.next(1, 20));
    } else if (job == "validate") {
        registerValidation();
        do {
            inf.readInt(1, 20, "M");
            inf.readSpace();
            inf.readInt(1, 20, "N");
            inf.readEoln();
        } while (!inf.eof());
        inf.readEof();
    } else {
        registerTestlibCmd(argc, argv);
        while (!ans.seekEof())
            if (ans.readToken() != ouf.readToken()) quitf(_wa, "differs");
        quitf(_ok, "same");
    }
}
