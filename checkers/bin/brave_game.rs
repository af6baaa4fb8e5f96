//! `cairn-check-brave-game` is the checker of Brave Game.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("brave-game")
}
