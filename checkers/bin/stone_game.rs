//! `cairn-check-stone-game` is the checker of A New Stone Game.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("stone-game")
}
