// QDUOJ: spj INPUT OUTPUT. Exit 0 accepts and 1 rejects. The judge does not give the jury's answer to the
// checker, and its sandbox forbids writing files. If a checker needs the answers, they are embedded in
// cairn::ANSWERS with a hash of each input, and fopen() reads them from there.
namespace cairn {

static const char ANSWER_NAME[] = "<the embedded answer>";
static const Answer *embedded;

// FNV-1a, without the CR bytes that the judge removes from tests.
inline unsigned long long hash_of(const char *path) {
    std::FILE *file = std::fopen(path, "rb");
    if (!file) std::exit(3);
    unsigned long long hash = 0xcbf29ce484222325;
    for (int byte; (byte = std::getc(file)) != EOF;)
        if (byte != '\r') hash = (hash ^ byte) * 0x100000001b3;
    std::fclose(file);
    return hash;
}

inline std::vector<std::string> testlib_arguments(int argc, char **argv) {
    if (argc < 3) std::exit(3);
    if (ANSWERS.empty()) return {argv[1], argv[2], ""};
    const unsigned long long hash = hash_of(argv[1]);
    for (const Answer &answer : ANSWERS)
        if (answer.input_hash == hash) embedded = &answer;
    if (!embedded) {
        std::fputs("FAIL this test was not in the export, so the checker has no answer for it\n", stderr);
        std::exit(3);
    }
    return {argv[1], argv[2], ANSWER_NAME};
}

inline int exit_code(int testlib_code) {
    switch (testlib_code) {
        case 0: return 0;
        case 1: case 2: case 4: case 7: case 8: return 1;
        default: return 3;
    }
}

}  // namespace cairn

// testlib calls isatty() when it quits, and the real one calls ioctl, which the sandbox forbids.
int cairn_isatty(int) __asm__("isatty");
int cairn_isatty(int) { return 0; }

inline std::FILE *cairn_fopen(const char *path, const char *mode) {
    if (std::string(path) != cairn::ANSWER_NAME) return std::fopen(path, mode);
    // Reading /dev/null would call ioctl, which the sandbox forbids.
    if (cairn::embedded->size == 0) return fmemopen(nullptr, 1, "w+");
    return fmemopen(const_cast<char *>(cairn::embedded->text), cairn::embedded->size, "r");
}
namespace std { using ::cairn_fopen; }
#define fopen(...) cairn_fopen(__VA_ARGS__)
