//! `cairn-check-spring-nim`.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("spring-nim")
}
