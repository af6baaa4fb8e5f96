// Runs the program below, which follows testlib's convention, through the adapter above.
//
// The program's main() keeps its name in C++, and so its implicit "return 0", but the linker sees another
// name.
#define CAIRN_QUOTE(text) #text
#define CAIRN_PREFIX(prefix) CAIRN_QUOTE(prefix)
#define CAIRN_SYMBOL(name) __asm__(CAIRN_PREFIX(__USER_LABEL_PREFIX__) name)

int cairn_adapted(int argc, char **argv) CAIRN_SYMBOL("cairn_adapted");
int cairn_entry(int argc, char **argv) CAIRN_SYMBOL("main");

[[noreturn]] inline void cairn_exit(int testlib_code) { std::exit(cairn::exit_code(testlib_code)); }
namespace std { using ::cairn_exit; }

int cairn_entry(int argc, char **argv) {
    std::vector<std::string> words = cairn::testlib_arguments(argc, argv);
    words.insert(words.end(), cairn::SETTINGS.begin(), cairn::SETTINGS.end());
    std::vector<char *> pointers{argv[0]};
    for (std::string &word : words) pointers.push_back(&word[0]);
    pointers.push_back(nullptr);
    cairn_exit(cairn_adapted(static_cast<int>(words.size()) + 1, pointers.data()));
}

#define exit(...) cairn_exit(__VA_ARGS__)
#define main(...) main(__VA_ARGS__) CAIRN_SYMBOL("cairn_adapted"); int main(__VA_ARGS__)
