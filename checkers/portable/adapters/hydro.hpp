// Hydro: testlib's arguments, but the verdict is read from the start of stderr, and the exit code is ignored.
// So the program's messages are held back, and are printed after the verdict that its exit code gives.
#include <csignal>
#include <iostream>
#include <unistd.h>

namespace cairn {

static int real_stderr;
static std::FILE *held_stderr, *held_stdout;

inline std::FILE *hold(int descriptor, const char *name) {
    std::FILE *file = std::fopen(name, "w+b");
    if (!file || dup2(fileno(file), descriptor) < 0) std::exit(3);
    return file;
}

inline std::string start_of(std::FILE *file) {
    static char block[1 << 16];
    const ssize_t count = file ? pread(fileno(file), block, sizeof block, 0) : 0;
    std::string text(block, count > 0 ? count : 0);
    return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
    real_stderr = dup(2);
    held_stderr = hold(2, "cairn-stderr.txt");
#ifdef CAIRN_INTERACTOR
    std::signal(SIGPIPE, SIG_IGN);
#else
    held_stdout = hold(1, "cairn-stdout.txt");
#endif
    return {argv + 1, argv + argc};
}

inline int exit_code(int code) {
    if (held_stdout) std::cout.flush(), std::fflush(stdout);
    std::clog.flush(), std::fflush(stderr);
    std::string text = start_of(held_stderr);
    if (text.empty()) text = start_of(held_stdout);
    const char *verdict = code == 0   ? "ok "
                          : code == 1 ? "wrong answer "
                          : code == 2 ? "wrong output format "
                          : code == 7 ? "points "
                                      : "FAIL ";
    for (const char *known : {verdict, "wrong answer ", "wrong output format ", "partially correct (", "FAIL "})
        if (text.rfind(known, 0) == 0) verdict = "";
    // Hydro obeys status(N) and score(N) in a message, and a message may quote the contestant's output.
    for (const std::string command : {"status(", "score("})
        for (size_t at = 0; (at = text.find(command, at)) != std::string::npos;) text.insert(at + command.size() - 1, " ");
    text.insert(0, verdict);
    return write(real_stderr, text.data(), text.size()) < 0 ? 3 : code;
}

}  // namespace cairn
