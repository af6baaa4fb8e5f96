//! `cairn-check-spring-nim` is the checker of Spring Nim.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("spring-nim")
}
