//! Offsets that are there twice, or not at all.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bind::binder::{Binder, Bound};
use crate::check::rules::{FactKind, MoveRule};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Expr, Going, Grid, Value, show_cell};

/// A longer list of offsets is not checked.
const MOST_OFFSETS: u128 = 100_000;

/// The offsets that `expr` lists, if they are constant and few enough.
fn offsets_of(binder: &mut Binder, expr: &Expr) -> Bound<Option<Vec<Vec<i64>>>> {
    Ok(match binder.resolve(expr)?.as_constant() {
        Some(Value::List(list)) => {
            (list.len() <= MOST_OFFSETS).then(|| list.iter().map(|it| it.coordinates()).collect())
        }
        constant => constant.map(|offset| vec![offset.coordinates()]),
    })
}

/// The offset by its name, such as `right`, or else as a tuple.
fn show_offset(grid: &Grid, offset: &[i64]) -> String {
    let mut moving = grid.axes.iter().zip(offset).filter(|(_, distance)| **distance != 0);
    let name = match (moving.next().map(|(axis, distance)| (axis.going, distance)), moving.next()) {
        (None, _) => "stay",
        (Some((Some(Going::Up), 1) | (Some(Going::Down), -1)), None) => "up",
        (Some((Some(Going::Down), 1) | (Some(Going::Up), -1)), None) => "down",
        (Some((Some(Going::Left), 1) | (Some(Going::Right), -1)), None) => "left",
        (Some((Some(Going::Right), 1) | (Some(Going::Left), -1)), None) => "right",
        _ => return show_cell(offset),
    };
    format!("`{name}`")
}

fn is_plain(rule: &MoveRule) -> bool {
    let unwritten = |clause: &Expr| clause.is_true() && clause.span.is_nowhere();
    !rule.slide
        && rule.loops.is_empty()
        && rule.sets.is_empty()
        && [&rule.early_guard, &rule.late_guard, &rule.weight].into_iter().all(unwritten)
}

pub(super) fn same_move(binder: &mut Binder) -> Bound<Vec<Diagnostic>> {
    let (mut first_places, mut warnings) = (FxHashMap::default(), Vec::new());
    for rule in binder.model.rules.moves.iter().filter(|rule| is_plain(rule)) {
        let (span, mut repeated) = (rule.offsets.span, None);
        let span = if rule.span.start <= span.start && span.end <= rule.span.end { span } else { rule.span };
        for offset in offsets_of(binder, &rule.offsets)?.unwrap_or_default() {
            match first_places.get(&offset) {
                Some(&first) => repeated = repeated.or(Some((offset, first))),
                None => drop(first_places.insert(offset, span)),
            }
        }

        let Some((offset, first)) = repeated else { continue };
        let shown = binder.grid().map_or_else(|_| show_cell(&offset), |grid| show_offset(&grid, &offset));
        let warning =
            Diagnostic::new(Code::SameMove, format!("the move {shown} is given twice, so its paths count twice"))
                .help("remove one of them, or say that you mean it with `weight 2`");
        warnings.push(if first == span {
            warning.at(span, format!("{shown} is here twice"))
        } else {
            warning.at(span, format!("{shown} again")).at(first, format!("{shown} is already here"))
        });
    }
    Ok(warnings)
}

pub(super) fn unknown_move(binder: &mut Binder) -> Bound<Vec<Diagnostic>> {
    let rules = &binder.model.rules;
    let counted = rules.facts.iter().filter_map(|fact| match &fact.kind {
        FactKind::Occurrences(pattern) => Some((pattern, "this is always 0")),
        _ => None,
    });
    let patterns: Vec<_> =
        rules.avoids.iter().map(|pattern| (pattern, "this forbids nothing")).chain(counted).collect();
    let (mut moves, mut slides, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    if patterns.is_empty() {
        return Ok(warnings);
    }

    for rule in &rules.moves {
        let Some(offsets) = offsets_of(binder, &rule.offsets)? else { return Ok(warnings) };
        if rule.slide { &mut slides } else { &mut moves }.extend(offsets);
    }

    let known: FxHashSet<_> = moves.iter().collect();
    for (pattern, effect) in patterns {
        let mut offsets = Vec::new();
        for item in &pattern.offsets {
            offsets.extend(offsets_of(binder, item)?.unwrap_or_default());
        }
        binder.budget.spend(100 * (offsets.len() as u64 + 1) * (slides.len() as u64 + 1))?;
        let is_move = |offset: &Vec<i64>| known.contains(offset) || slides.iter().any(|unit| is_multiple(offset, unit));
        let Some(unknown) = offsets.iter().find(|offset| !is_move(offset)) else { continue };

        let grid = binder.grid();
        let show = |offset: &Vec<i64>| grid.as_ref().map_or_else(|_| show_cell(offset), |it| show_offset(it, offset));
        let mut seen = FxHashSet::default();
        let mut different = moves.iter().chain(&slides).filter(|offset| seen.insert(*offset));
        let listed: Vec<_> = different.by_ref().take(8).map(show).collect();
        let more = if different.next().is_some() { ", …" } else { "" };
        warnings.push(
            Diagnostic::new(Code::UnknownMove, format!("no move has the offset {}", show(unknown)))
                .at(pattern.span, effect)
                .help(format!("name the offsets as the moves have them: {}{more}", listed.join(", "))),
        );
    }
    Ok(warnings)
}

/// Whether `offset` is a positive multiple of `unit`.
fn is_multiple(offset: &[i64], unit: &[i64]) -> bool {
    let pairs = || offset.iter().zip(unit).map(|(&offset, &unit)| (i128::from(offset), i128::from(unit)));
    let times = pairs().find_map(|(offset, unit)| offset.checked_div(unit));
    times.is_some_and(|times| times > 0 && pairs().all(|(offset, unit)| offset == times * unit))
}
