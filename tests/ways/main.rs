//! The integration tests: one binary, a file a feature.

mod enumeration;
// Each file uses a part of the helpers.
#[allow(dead_code)]
mod support;
