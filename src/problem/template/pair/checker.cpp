// A checker with testlib. Cairn calls it as `checker INPUT OUTPUT ANSWER`.
#include <vector>

#include "testlib.h"

std::vector<int> a;

// Reads the jury's answer or the output, and returns whether it has a solution. A mistake in `ouf` is a
// wrong answer, and the same mistake in `ans` is a jury failure.
bool read_solution(InStream &file) {
    const int n = int(a.size()), i = file.readInt(-1, n, "i");
    if (i == -1) return false;
    const int j = file.readInt(1, n, "j");
    if (i < 1 || i >= j) file.quitf(_wa, "expected 1 <= i < j, found %d and %d", i, j);
    if (a[i - 1] != a[j - 1]) file.quitf(_wa, "a[%d] and a[%d] differ", i, j);
    return true;
}

int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    a.resize(inf.readInt());
    for (int &value : a) value = inf.readInt();
    const bool jury_has_one = read_solution(ans), output_has_one = read_solution(ouf);
    if (jury_has_one && !output_has_one) quitf(_wa, "found -1, but the jury has a solution");
    if (!jury_has_one && output_has_one) quitf(_fail, "the output is valid, but the jury has no solution");
    quitf(_ok, "the output is right");
}
