//! `cairn-check-public-sale`.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("public-sale")
}
