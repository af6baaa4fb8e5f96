// Kattis and DOMjudge: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT. Exit 42 accepts and 43 rejects.
// An interactor, for which CAIRN_INTERACTOR is defined, uses stdin and stdout to interact instead.
#include <csignal>
#ifdef CAIRN_MULTI_PASS
#include <unistd.h>
#endif

namespace cairn {

// An interactor's log, or a copy of the contestant's output.
static char scratch_file[8192];

// A name by which a checker can open the contestant's output. A copy in the feedback folder counts towards
// the limit `validation_output`, so it is made only if stdin is a pipe or the sandbox hides its file.
inline std::string output_file() {
#ifdef __linux__
    // The name uses a new descriptor, because a checker may reopen stdin as another file.
    if (std::FILE *kept = std::ftell(stdin) == 0 ? std::fopen("/proc/self/fd/0", "rb") : nullptr)
        return "/proc/self/fd/" + std::to_string(fileno(kept));
#endif
    std::FILE *copy = std::fopen(scratch_file, "wb");
    if (!copy) std::exit(3);
    static char block[1 << 16];
    while (size_t count = std::fread(block, 1, sizeof block, stdin))
        if (std::fwrite(block, 1, count, copy) != count) std::exit(3);
    if (std::ferror(stdin) || std::fclose(copy) != 0) std::exit(3);
    return scratch_file;
}

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
    if (argc < 4) std::exit(3);
#ifdef CAIRN_MULTI_PASS
    // The program writes nextpass.in and state.txt in its working folder, and the judge keeps the feedback folder.
    for (int at = 1; at <= 3; at++)
        if (!(argv[at] = realpath(argv[at], nullptr))) std::exit(3);
    if (chdir(argv[3]) != 0) std::exit(3);
#endif
    std::snprintf(scratch_file, sizeof scratch_file, "%s/contestant.out", argv[3]);
    if (!std::freopen((std::string(argv[3]) + "/judgemessage.txt").c_str(), "w", stderr)) std::exit(3);
#if defined(CAIRN_INTERACTOR)
#ifdef SIGPIPE
    std::signal(SIGPIPE, SIG_IGN);
#endif
    return {argv[1], scratch_file, argv[2]};
#elif defined(CAIRN_PORTABLE)
    return {argv[1], "-", argv[2]};
#else
    return {argv[1], output_file(), argv[2]};
#endif
}

inline int exit_code(int testlib_code) {
    std::remove(scratch_file);
#ifdef CAIRN_MULTI_PASS
    // The judge calls it an error if a rejection comes with a next input.
    if (testlib_code != 0) std::remove("nextpass.in");
#endif
    switch (testlib_code) {
        case 0: return 42;
        case 1: case 2: case 4: case 7: case 8: return 43;
        default: return 3;
    }
}

}  // namespace cairn
