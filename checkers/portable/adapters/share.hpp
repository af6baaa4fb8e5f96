// For judges that want a score: the part of a test's points that a verdict in testlib's convention gives.
#include <iostream>

namespace cairn {

// The start of what the program has printed to stderr, which was redirected to this file.
inline std::string messages_in(const char *path) {
    std::clog.flush(), std::fflush(stderr);
    char block[400];
    std::FILE *file = std::fopen(path, "rb");
    std::string text(block, file ? std::fread(block, 1, sizeof block, file) : 0);
    if (file) std::fclose(file);
    return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

// It is negative if the checker has failed.
inline double share_of(int testlib_code, const std::string &text) {
    double number = -1;
    if (std::sscanf(text.c_str(), "partially correct (%lf", &number) == 1) return number <= 100 ? number / 100 : -1;
    if (text.rfind("FAIL", 0) == 0) return -1;
    if (testlib_code == 7 && (std::sscanf(text.c_str(), "points %lf", &number) == 1 || std::sscanf(text.c_str(), "%lf", &number) == 1))
        return number <= 1 ? number : number <= 100 ? number / 100 : -1;
    return testlib_code == 0 ? 1 : testlib_code == 1 || testlib_code == 2 || testlib_code == 4 || testlib_code == 8 ? 0 : -1;
}

}  // namespace cairn
