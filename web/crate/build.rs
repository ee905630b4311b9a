//! Gives the module a stack for deep expressions, which natively get a thread of their own.

fn main() {
    println!("cargo::rerun-if-changed=crate/build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 32 << 20);
    }
}
