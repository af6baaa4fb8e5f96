// A Kattis input validator: validator < INPUT. Exit 42 says that the input is valid.
namespace cairn {

inline std::vector<std::string> testlib_arguments(int, char **) { return {}; }

inline int exit_code(int testlib_code) { return testlib_code == 0 ? 42 : 43; }

}  // namespace cairn
