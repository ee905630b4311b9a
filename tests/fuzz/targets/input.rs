#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [reader, text @ ..] = bytes {
        ways_fuzz::input(usize::from(*reader), &String::from_utf8_lossy(text));
    }
});
