//! The integration tests: one binary, a file a feature.

mod baekjoon;
mod commands;
mod coverage;
mod endless;
mod enumeration;
mod examples;
mod exercise;
mod explain;
mod expressions;
mod generate;
mod huge_grids;
mod input;
mod input_forms;
mod layout;
mod library;
mod lists;
mod mistakes;
mod mutation;
mod oversize;
mod paths;
mod random;
mod recovery;
mod self_avoiding;
mod show;
mod support;
mod variants;
