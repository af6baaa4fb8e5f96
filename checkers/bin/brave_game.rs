//! `cairn-check-brave-game`.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("brave-game")
}
