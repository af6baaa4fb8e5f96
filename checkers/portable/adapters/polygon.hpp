// Polygon and Codeforces: testlib's own convention. A package that is converted for DOMjudge keeps this file, so
// the program also follows the convention above. Only there is the third argument a folder.
namespace cairn {

static bool is_on_kattis;

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
#ifndef _WIN32
    if (std::FILE *folder = argc > 3 ? std::fopen((std::string(argv[3]) + "/.").c_str(), "r") : nullptr) {
        std::fclose(folder);
        is_on_kattis = true;
        return cairn_kattis::testlib_arguments(argc, argv);
    }
#endif
    return {argv + 1, argv + (argc < 4 ? argc : 4)};
}

inline int exit_code(int testlib_code) { return is_on_kattis ? cairn_kattis::exit_code(testlib_code) : testlib_code; }

}  // namespace cairn
