#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    ways_fuzz::spec("spec.ways", &String::from_utf8_lossy(bytes));
});
