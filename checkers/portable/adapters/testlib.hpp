// testlib's own convention: checker INPUT OUTPUT ANSWER, with the verdict in the exit code and on stderr.
namespace cairn {

inline std::vector<std::string> testlib_arguments(int argc, char **argv) { return {argv + 1, argv + argc}; }

inline int exit_code(int testlib_code) { return testlib_code; }

}  // namespace cairn
