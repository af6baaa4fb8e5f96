//! The standard checkers, by name.

fn main() -> std::process::ExitCode {
    cairn::cli::standard_checker_main()
}
