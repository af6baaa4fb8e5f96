// HUSTOJ: spj INPUT ANSWER OUTPUT. It has no verdict for a jury failure, and shows code 3 as a runtime error.
namespace cairn {

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
    if (argc < 4) std::exit(3);
    return {argv[1], argv[3], argv[2]};
}

inline int exit_code(int testlib_code) {
    if (testlib_code == 4 || testlib_code == 8) return 2;
    return testlib_code == 7 ? 1 : testlib_code >= 0 && testlib_code <= 2 ? testlib_code : 3;
}

}  // namespace cairn
