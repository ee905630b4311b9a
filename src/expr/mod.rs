//! The one typed expression form, its values, its evaluator, and what can be proved about it.

mod build;
mod cell_set;
mod evaluate;
mod grid;
mod interval;
mod layer;
mod list;
mod node;
mod op;
mod rewrite;
mod types;
mod value;

pub(crate) use cell_set::CellSet;
pub(crate) use evaluate::{Env, Results};
pub(crate) use grid::{Axis, Cell, Going, Grid, MAX_AXES, Region, show_cell};
pub(crate) use interval::Interval;
pub(crate) use layer::{Layer, Storage};
pub(crate) use list::{List, MAX_LIST};
pub(crate) use node::{Expr, Reads};
pub(crate) use op::{Arithmetic, Comparison, Function, Op, Outcome, Pending, Variable};
pub(crate) use rewrite::{Folder, Memo};
pub(crate) use types::Type;
pub(crate) use value::Value;
