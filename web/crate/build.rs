//! Tells the linker what a profile cannot.

#[expect(clippy::disallowed_methods, reason = "Cargo tells a build script its target through the environment")]
fn main() {
    println!("cargo::rerun-if-changed=crate/build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // Deep expressions natively get a thread with a large stack.
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 32 << 20);
        // Otherwise each call and address is padded to five bytes.
        println!("cargo::rustc-link-arg-cdylib=--compress-relocations");
        println!("cargo::rustc-link-arg-cdylib=--strip-debug");
    }
}
