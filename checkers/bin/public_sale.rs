//! `cairn-check-public-sale` is the checker of Public Sale.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("public-sale")
}
