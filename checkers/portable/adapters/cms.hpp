// CMS: checker INPUT ANSWER OUTPUT, which prints a score from 0 to 1. Contestants see the first line of stderr, so
// the program's own message, which may quote the answer, goes to the second.
#include <unistd.h>

namespace cairn {

static int real_stdout, real_stderr;
static const char *const MESSAGES = "cairn-messages.txt";

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
    real_stdout = dup(1), real_stderr = dup(2);
    if (argc < 4 || !std::freopen(MESSAGES, "w", stderr) || !std::freopen("cairn-stdout.txt", "w", stdout)) std::exit(3);
    return {argv[1], argv[3], argv[2]};
}

inline int exit_code(int testlib_code) {
    std::string text = messages_in(MESSAGES);
    const double share = share_of(testlib_code, text);
    for (char &byte : text) byte = byte >= ' ' && byte <= '~' && byte != '%' ? byte : ' ';
    const char *word = share == 1 ? "success" : share > 0 ? "partial" : "wrong";
    if (share < 0) return dprintf(real_stderr, "%s\n", text.c_str()), 3;
    dprintf(real_stderr, "translate:%s\nADMIN_MESSAGE: %s\n", word, text.c_str());
    return dprintf(real_stdout, "%.9g\n", share) < 0 ? 3 : 0;
}

}  // namespace cairn
