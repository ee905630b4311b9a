//! The values that close an input of several cases, as `0 0` often does.

use crate::bind::binder::Binder;
use crate::check::model::{InputStep, Read};
use crate::expr::{Expr, Value};
use crate::syntax::tree::Shape;
use crate::tools::layout::Page;

/// Adds integers for which the first `until` holds, if no count ends the cases and there are such integers.
pub(in crate::tools) fn closing_line(binder: &mut Binder, page: &mut Page) {
    let Some(repeat) = binder.model.repeat.as_ref().filter(|repeat| repeat.times.is_none()) else { return };
    let mut reads: Vec<&Read> = Vec::new();
    let condition = repeat.steps.iter().find_map(|step| match step {
        InputStep::Read(read) => {
            reads.push(read);
            None
        }
        InputStep::Until(condition) => Some(condition),
    });
    let integers = reads.iter().all(|read| matches!(read.shape, Shape::Integer));
    let Some(condition) = condition.filter(|_| integers) else { return };

    let candidates = closing_values(condition);
    let all_alike = candidates.iter().map(|&value| vec![value; reads.len()]);
    let mixed = (0..4096).map(|mut digits: usize| {
        let mut next = || {
            let value = candidates[digits % candidates.len()];
            digits /= candidates.len();
            value
        };
        reads.iter().map(|_| next()).collect()
    });

    let last_case = binder.case;
    for values in all_alike.chain(mixed) {
        binder.case = last_case;
        binder.begin_case();
        for (read, &value) in reads.iter().zip(&values) {
            binder.inputs[read.target] = binder.just_read(Value::Int(value));
        }
        if matches!(binder.integer(condition), Ok(1)) {
            page.close_line();
            return reads.iter().zip(values).for_each(|(read, value)| page.add(read, &value.to_string()));
        }
    }
}

/// The integers that a condition names, 0 and -1, and then their neighbours.
fn closing_values(condition: &Expr) -> Vec<i64> {
    let mut values = Vec::new();
    condition.walk(|part| {
        values.extend(part.as_integer().filter(|value| !values.contains(value)));
        values.len() < 4
    });
    values.extend([0, -1]);
    let neighbours: Vec<_> =
        values.iter().flat_map(|value| [value.saturating_add(1), value.saturating_sub(1)]).collect();
    values.extend(neighbours);
    values
}
