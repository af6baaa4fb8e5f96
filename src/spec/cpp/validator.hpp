int main() {
    char block[1 << 16];
    while (const size_t size = std::fread(block, 1, sizeof block, stdin)) spec::text.append(block, size);
    try {
        spec::read_input();
        spec::require(spec::at == spec::text.size(), "the end of the file");
    } catch (const spec::Rejection &rejection) {
        return std::fprintf(stderr, "%s\n", spec::describe(rejection).c_str()), INVALID;
    }
    return VALID;
}
