//! `cairn-check-std` runs the standard checker that its first argument names.

fn main() -> std::process::ExitCode {
    cairn::cli::standard_checker_main()
}
