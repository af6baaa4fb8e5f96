// HUSTOJ: spj INPUT ANSWER OUTPUT, or interactor INPUT LOGFILE if CAIRN_INTERACTOR is defined. It has no
// verdict for a jury failure, and shows code 3 as a runtime error.
#ifdef CAIRN_INTERACTOR
#include <csignal>
#endif

namespace cairn {

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
#ifdef CAIRN_INTERACTOR
    if (argc < 3) std::exit(3);
    std::signal(SIGPIPE, SIG_IGN);
    // The judge does not pass the answer, but it stores NAME.out beside NAME.in.
    const std::string input = argv[1];
    return {input, argv[2], input.substr(0, input.rfind('.')) + ".out"};
#else
    if (argc < 4) std::exit(3);
    return {argv[1], argv[3], argv[2]};
#endif
}

inline int exit_code(int testlib_code) {
    if (testlib_code == 4 || testlib_code == 8) return 2;
    return testlib_code == 7 ? 1 : testlib_code >= 0 && testlib_code <= 2 ? testlib_code : 3;
}

}  // namespace cairn
