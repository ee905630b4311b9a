//! The integration tests: one binary, a file a feature.

mod baekjoon;
mod commands;
mod endless;
mod enumeration;
mod examples;
mod exercise;
mod explain;
mod generate;
mod input;
mod layout;
mod library;
mod mazes_and_halves;
mod mistakes;
mod mutation;
mod oversize;
mod paths;
mod random;
mod recovery;
mod self_avoiding;
mod shortcuts;
mod show;
// Each file uses a part of the helpers.
#[allow(dead_code)]
mod support;
mod variants;
