//! Runs of offsets, for `avoid` and `occurrences`: a register holds how much of the run has just been made.

use std::sync::Arc;

use crate::check::rules::Pattern;
use crate::diagnostic::Fallible;
use crate::expr::{CellSet, Comparison, Env, Expr, Interval, List, Op, Type, Value};
use crate::plan::draft::Draft;

/// Drops the paths that complete the pattern.
pub(super) fn avoid(draft: &mut Draft<'_>, pattern: &Pattern) -> Fallible<()> {
    if let Some(matcher) = matcher(draft, pattern, "how much of the avoided moves was just made")? {
        let unmatched = matcher.now.compare(Comparison::Less, matcher.length);
        draft.plan.keep = Expr::all([unmatched, draft.plan.keep.clone()]);
    }
    Ok(())
}

/// Holds on a move that completes the pattern.
pub(super) fn completed(draft: &mut Draft<'_>, pattern: &Pattern) -> Fallible<Expr> {
    let matcher = matcher(draft, pattern, "how much of the counted moves was just made")?;
    Ok(matcher.map_or(Expr::truth(false), |matcher| matcher.after.compare(Comparison::Equal, matcher.length)))
}

/// How much of a pattern was just made, in a state and after a move, and the pattern's whole length.
struct Matcher {
    now: Expr,
    after: Expr,
    length: Expr,
}

/// The Knuth-Morris-Pratt automaton, as a table with a row for each different offset; `None` for an empty pattern.
fn matcher(draft: &mut Draft<'_>, pattern: &Pattern, name: &str) -> Fallible<Option<Matcher>> {
    let (axes, span, mut env) = (draft.plan.axes(), pattern.span, Env::new(draft.budget));
    let (mut offsets, mut symbols) = (CellSet::new(axes, 0), Vec::new());
    for item in &pattern.offsets {
        let list = match env.value(item)? {
            Value::List(list) => list,
            offset => Arc::new(List::Items(vec![offset])),
        };
        env.run_through(list.len(), item.span)?;
        symbols.extend(list.iter().map(|offset| offsets.insert(&offset.coordinates()).0 + 1));
    }
    if symbols.is_empty() {
        return Ok(None);
    }

    // Row 0 is for any offset that the pattern does not have.
    let (states, rows) = (symbols.len() + 1, offsets.points().len() + 1);
    env.run_through(states as u128 * rows as u128, span)?;
    let (mut table, mut fallback) = (vec![0; states * rows], 0);
    for state in 0..states {
        (0..rows).for_each(|row| table[row * states + state] = table[row * states + fallback]);
        if let Some(symbol) = symbols.get(state) {
            fallback = table[symbol * states + state] as usize;
            table[symbol * states + state] = state as i64 + 1;
        }
    }

    let length = symbols.len() as i64;
    let register = draft.plan.add_register(name, Expr::integer(0), Interval::new(0, length), span);
    let now = Expr::leaf(Op::Register(register));
    let symbol = Expr::new(Op::Rank(Arc::new(offsets)), Expr::coordinates_of(Op::Step, axes), Type::Integer, span);
    let place = symbol.times(Expr::integer(states as i64)).plus(Expr::integer(1)).plus(now.clone());
    let table = Expr::constant(Value::list(List::integers(table)), Type::list(Type::Integer), span);
    let after = Expr::new(Op::Index, vec![table, place], Type::Integer, span);
    draft.plan.set_update(register, &after);
    Ok(Some(Matcher { now, after, length: Expr::integer(length) }))
}
