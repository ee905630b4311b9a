//! The integration tests: one binary, a file a feature.

mod baekjoon;
mod commands;
mod enumeration;
mod examples;
mod oversize;
mod random;
// Each file uses a part of the helpers.
mod self_avoiding;
#[allow(dead_code)]
mod shortcuts;
mod support;
