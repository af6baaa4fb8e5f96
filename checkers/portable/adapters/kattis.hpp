// Kattis and DOMjudge: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT. Exit 42 accepts and 43 rejects.
// An interactor, for which CAIRN_INTERACTOR is defined, uses stdin and stdout to interact instead.
#include <csignal>

namespace cairn {

// A checker needs the output as a file, and some sandboxes do not allow opening /dev/stdin.
static char output_copy[8192];

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
    if (argc < 4) std::exit(3);
    std::snprintf(output_copy, sizeof output_copy, "%s/contestant.out", argv[3]);
    if (!std::freopen((std::string(argv[3]) + "/judgemessage.txt").c_str(), "w", stderr)) std::exit(3);
#ifdef CAIRN_INTERACTOR
    std::signal(SIGPIPE, SIG_IGN);
#else
    std::FILE *copy = std::fopen(output_copy, "wb");
    if (!copy) std::exit(3);
    static char block[1 << 16];
    while (size_t count = std::fread(block, 1, sizeof block, stdin))
        if (std::fwrite(block, 1, count, copy) != count) std::exit(3);
    if (std::ferror(stdin) || std::fclose(copy) != 0) std::exit(3);
#endif
    return {argv[1], output_copy, argv[2]};
}

inline int exit_code(int testlib_code) {
    std::remove(output_copy);
    switch (testlib_code) {
        case 0: return 42;
        case 1: case 2: case 4: case 7: case 8: return 43;
        default: return 3;
    }
}

}  // namespace cairn
