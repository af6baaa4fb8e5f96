//! libFuzzer's entry. `CAIRN_FUZZ` names the target; `fuzz/run` sets it.
#![no_main]

static TARGET: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| std::env::var("CAIRN_FUZZ").unwrap());

libfuzzer_sys::fuzz_target!(|sample: &[u8]| drop(cairn::fuzzing::run(&TARGET, sample)));
