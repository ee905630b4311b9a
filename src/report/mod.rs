//! Results to text: asks the engines what each `print` needs, and writes its lines.

mod ask;
mod explain;
mod generated;
mod no_paths;
pub(crate) mod paths;
pub(crate) mod picture;
mod print;

pub(crate) use ask::{Asker, Used};
pub(crate) use explain::{Explanation, Verdict, explain};
pub(crate) use generated::{largest_input, nth_seed, small_input};
pub(crate) use no_paths::why_no_paths;
pub(crate) use print::{Printer, questions};
