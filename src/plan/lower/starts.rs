//! Every `start` statement as one test and one weight.

use std::sync::Arc;

use crate::bind::puzzle::{Puzzle, Start};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{CellSet, Env, Expr, Op, Type, Value, show_cell};
use crate::host::Budget;

/// The test that only this cell passes.
pub(crate) fn only_cell(cell: &[i64]) -> Expr {
    let mut set = CellSet::new(cell.len(), 1);
    set.insert(cell);
    Expr::new(Op::Member(Arc::new(set)), Expr::coordinates_of(Op::Here, cell.len()), Type::Truth, Span::default())
}

/// The test and the weight. It fails if two statements give one start different weights.
pub(super) fn merged(puzzle: &Puzzle, budget: &Budget) -> Fallible<(Expr, Expr)> {
    let test = Expr::any(puzzle.starts.iter().map(|start| start.cells.condition.clone()));
    let Some((last, earlier)) = puzzle.starts.split_last() else { return Ok((test, Expr::integer(1))) };
    if earlier.iter().all(|start| start.weight == last.weight) {
        return Ok((test, last.weight.clone()));
    }

    Env::new(budget).each_cell(&test, &puzzle.grid.region(), last.cells.span, &mut |env, cell| {
        let mut first: Option<(&Start, Value)> = None;
        for start in &puzzle.starts {
            // A weight that fails is an error only if the cell turns out to be a start that is not blocked.
            if env.holds(&start.cells.condition)?
                && let Ok(weight) = env.value(&start.weight)
            {
                let (other, known) = first.get_or_insert_with(|| (start, weight.clone()));
                if *known != weight {
                    let label = |weight: &Value| format!("this gives it the weight {}", weight.show(&Type::Integer));
                    return Err(Diagnostic::new(
                        Code::StartWeights,
                        format!("the start {} has two different weights", show_cell(cell)),
                    )
                    .at(other.cells.span, label(known))
                    .at(start.cells.span, label(&weight))
                    .help("leave the cell out of one `start`, or write one with `weight if … then … else …`"));
                }
            }
        }
        Ok(())
    })?;
    Ok((test, weight_among(&puzzle.starts)))
}

/// Halves the statements, so that many of them make no deep expression.
fn weight_among(starts: &[Start]) -> Expr {
    match starts {
        [only] => only.weight.clone(),
        _ => {
            let (first, second) = starts.split_at(starts.len() / 2);
            let test = Expr::any(first.iter().map(|start| start.cells.condition.clone()));
            Expr::if_else(test, weight_among(first), weight_among(second))
        }
    }
}
