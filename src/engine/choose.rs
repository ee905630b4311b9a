//! Takes the engine with the lowest estimated cost.

use super::job::Prepare;

const ENGINES: &[(&str, Prepare)] = &[];
