//! `cairn-check-stone-game`.

fn main() -> std::process::ExitCode {
    cairn::cli::builtin_checker_main("stone-game")
}
