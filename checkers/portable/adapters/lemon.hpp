// Lemon: checker INPUT OUTPUT ANSWER FULL_SCORE SCORE_FILE MESSAGE_FILE, which writes a whole number of points.
namespace cairn {

static char **lemon_arguments;

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
    if (argc < 7 || !std::freopen(argv[6], "w", stderr)) std::exit(3);
    lemon_arguments = argv;
    return {argv[1], argv[2], argv[3]};
}

inline int exit_code(int testlib_code) {
    const double share = share_of(testlib_code, messages_in(lemon_arguments[6]));
    std::FILE *score = share < 0 ? nullptr : std::fopen(lemon_arguments[5], "w");
    if (!score) return 3;
    std::fprintf(score, "%d\n", static_cast<int>(share * std::atoi(lemon_arguments[4]) + 1e-9));
    return std::fclose(score) == 0 ? 0 : 3;
}

}  // namespace cairn
