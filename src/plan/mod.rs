//! Proves facts about a puzzle and shrinks its state: one [`Plan`] a question.

mod shape;
mod walker;

pub(crate) use shape::{Goal, History, Length, Move, Order, Plan, Reason, Register};
pub(crate) use walker::{Arrival, Walker};
