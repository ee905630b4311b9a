//! Expressions that build or run through lists, within the limits on their size.

use std::sync::Arc;

use super::evaluate::unavailable;
use super::sifting::Sifter;
use super::{Evaluator, Expr, Grid, List, MAX_LIST, Type, Value, Variable};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span, show_seconds};
use crate::host::{SECOND, sorted_order};
use crate::number::long::fraction;

/// Counts the bytes of a growing list twice, since its buffer doubles.
const BYTES_PER_WORD: u64 = 16;
/// So many rounds of a comprehension take about an hour.
const MAX_ROUNDS: u128 = 100_000_000_000;
/// After this much work a comprehension's rate is trusted, and it warns if the whole would take so many seconds.
const SETTLED: u64 = SECOND / 4;
const LEAST_TO_WARN: f64 = 60.0;

#[cold]
fn list_too_long(length: Option<u128>, span: Span) -> Diagnostic {
    let size = length.map_or("more".into(), |length| length.to_string());
    Diagnostic::new(
        Code::ListSize,
        format!("a list that is built holds at most 10,000,000 elements, and this one has {size}"),
    )
    .at(span, "too long to build")
    .help("a range, `box` or `where` is free as a test: after `in`, or in `block`, `end`, `stop` and `visited`")
}

impl Evaluator<'_> {
    pub fn list(&mut self, expr: &Expr) -> Fallible<Arc<List>> {
        match self.operand(expr)? {
            Value::List(list) => Ok(list),
            _ => Err(unavailable(expr)),
        }
    }

    /// Makes sure that a list of this length may be run through.
    pub fn run_through(&mut self, length: u128, span: Span) -> Fallible<()> {
        if length > MAX_LIST { Err(list_too_long(Some(length), span)) } else { self.tick(length as u32) }
    }

    /// The value as `print` writes it.
    pub fn items(&mut self, expr: &Expr) -> Fallible<Vec<String>> {
        let value = self.value(expr)?;
        self.printed(&value, &expr.ty, expr.span)
    }

    pub fn printed(&mut self, value: &Value, ty: &Type, span: Span) -> Fallible<Vec<String>> {
        let count = printed_count(value);
        self.run_through(count, span)?;
        let _memory = self.budget.reserve(count as u64 * 80, "the printed list")?;
        let mut items = Vec::new();
        self.push_items(value, ty, &mut items)?;
        Ok(items)
    }

    /// As [`Value::push_items`], but a timeout can stop it within a long list or a long number.
    fn push_items(&mut self, value: &Value, ty: &Type, items: &mut Vec<String>) -> Fallible<()> {
        match value {
            Value::Big(number) => items.push(fraction::to_decimal(number, &mut self.budget.meter())?),
            Value::Tuple(parts) => {
                parts.iter().enumerate().try_for_each(|(place, part)| self.push_items(part, &ty.part(place), items))?;
            }
            Value::List(list) => {
                let element = ty.element();
                list.iter().try_for_each(|value| self.push_items(&value, &element, items))?;
            }
            _ => value.push_items(ty, items),
        }
        self.tick(10)
    }

    pub(super) fn position(&mut self, list: &List, value: &Value) -> Fallible<Option<u128>> {
        if !matches!(list, List::Box(_)) {
            self.tick(list.len() as u32)?;
        }
        Ok(list.position(value))
    }

    /// Builds a list with `build`. Its memory is counted while it grows, and afterwards only if it becomes part of
    /// another list.
    pub(super) fn building(&mut self, build: impl FnOnce(&mut Self, &mut List) -> Fallible<()>) -> Fallible<Value> {
        let (before, mut list) = (self.built, List::Items(Vec::new()));
        let outcome = build(self, &mut list);
        if std::mem::replace(&mut self.built, before) >> 20 != before >> 20 {
            self.built_memory.resize(before)?;
        }
        outcome.map(|()| Value::list(list))
    }

    pub(super) fn append(&mut self, list: &mut List, value: Value, span: Span) -> Fallible<()> {
        if list.len() >= MAX_LIST {
            return Err(list_too_long(None, span));
        }
        let before = self.built;
        self.built = before.saturating_add(words(&value).saturating_mul(BYTES_PER_WORD));
        if self.built >> 20 != before >> 20 {
            self.built_memory.resize(self.built)?;
        }
        list.push(value);
        self.tick(4)
    }

    pub(super) fn join(&mut self, a: &List, b: &List, span: Span) -> Fallible<Value> {
        self.run_through(a.len().saturating_add(b.len()), span)?;
        self.building(|env, list| a.iter().chain(b.iter()).try_for_each(|value| env.append(list, value, span)))
    }

    pub(super) fn comprehension(&mut self, variables: &[Variable], expr: &Expr) -> Fallible<Value> {
        // Constant lists tell the rounds before any is made.
        let length = |list: &Expr| if let Some(Value::List(list)) = list.as_constant() { list.len() } else { 1 };
        let rounds = expr.args[..variables.len()].iter().map(length).fold(1, u128::saturating_mul);
        if variables.len() > 1 && rounds > MAX_ROUNDS {
            let message = format!("a list may take at most 10^11 rounds to build, and this one takes {rounds}");
            return Err(Diagnostic::new(Code::ListSize, message)
                .at(expr.span, "every combination of these is tried")
                .help("shorten the lists, or let a later one depend on an earlier variable in place of the `if`"));
        }

        let scope = self.variables.len();
        let list =
            self.building(|env, list| env.comprehend(variables, &expr.args, expr.span, (list, &mut Sifter::default())));
        self.variables.truncate(scope);
        list
    }

    /// Appends the elements for each value of the first variable. `args` are the variables' lists, the condition and
    /// the element.
    fn comprehend(
        &mut self,
        variables: &[Variable],
        args: &[Expr],
        span: Span,
        (list, sifter): (&mut List, &mut Sifter),
    ) -> Fallible<()> {
        let Some((variable, inner)) = variables.split_first() else {
            if self.condition(&args[0])? {
                let element = self.value(&args[1])?;
                self.append(list, element, span)?;
            }
            return Ok(());
        };

        let values = self.list(&args[0])?;
        self.run_through(values.len(), args[0].span)?;
        let (slot, size) = (self.variables.len(), args[1].size.saturating_add(args[2].size));
        self.variables.push((*variable, Value::None));
        let sifts = inner.is_empty() && self.can_sift(sifter, &args[1], &values);
        let (before, mut done) = (self.spent, 0);
        let mut take = |env: &mut Self, sifter: &mut Sifter, value| {
            env.tick(size)?;
            done += 1;
            // A sifted list takes only some of its values, which tell nothing of its progress.
            if env.spent - before > SETTLED && !sifts {
                env.warn_if_long((env.spent - before) as f64 * values.len() as f64 / f64::from(done), span);
            }
            env.variables[slot].1 = value;
            env.comprehend(inner, &args[1..], span, (list, sifter))
        };
        if sifts {
            for first in (0..values.len() as usize).step_by(super::LANES) {
                let passing = self.sift(sifter, args[1].size, &values, first)?;
                passing.into_iter().try_for_each(|value| take(self, sifter, value))?;
            }
        } else {
            values.iter().try_for_each(|value| take(self, sifter, value))?;
        }
        self.variables.truncate(slot);
        Ok(())
    }

    /// Says once that a list will take this much work, if that is long.
    fn warn_if_long(&mut self, work: f64, span: Span) {
        let seconds = work / SECOND as f64;
        if seconds > LEAST_TO_WARN && !std::mem::replace(&mut self.has_warned, true) {
            let message = format!("at the present rate, this will take about {}", show_seconds(seconds));
            self.budget.warn(Diagnostic::new(Code::LongRun, message).at(span, "this list takes long to build"));
        }
    }

    /// The cells of a `where`, in rising order or sorted by its key.
    pub(super) fn cells_where(&mut self, grid: &Grid, expr: &Expr) -> Fallible<Value> {
        // A `where` is on a cell, not in a result, wherever it is written.
        let (here, results) = (self.here, self.results.take());
        let cells = self.building(|env, list| {
            let mut keys = Vec::new();
            env.each_cell(&expr.args[0], &grid.region(), expr.span, &mut |env, cell| {
                if let Some(key) = expr.args.get(1) {
                    env.built += 96;
                    keys.push(env.value(key)?);
                }
                env.append(list, Value::cell(cell), expr.span)
            })?;
            if !keys.is_empty() {
                let order = sorted_order(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &env.budget)?;
                let unsorted = std::mem::replace(list, List::Items(Vec::new()));
                for place in order {
                    list.push(unsorted.get(place as u128));
                    env.tick(10)?;
                }
            }
            Ok(())
        });
        (self.here, self.results) = (here, results);
        cells
    }
}

/// About how many words a value adds to the list that holds it.
pub(super) fn words(value: &Value) -> u64 {
    match value {
        Value::Int(_) | Value::None => 1,
        Value::Tuple(parts) => parts.iter().map(words).sum(),
        Value::Big(number) => {
            6 + (number.numerator().as_sign_words().1.len() + number.denominator().as_words().len()) as u64
        }
        Value::Text(text) => 4 + text.len() as u64 / 8,
        // A list that something else holds too is already counted.
        Value::List(list) if Arc::strong_count(list) > 1 => 2,
        Value::List(list) => match &**list {
            List::Box(_) => 12,
            List::Packed { data, .. } | List::Rows { data, .. } => 8 + data.len() as u64,
            List::Items(items) => 8 + items.iter().map(|item| 3 + words(item)).sum::<u64>(),
        },
    }
}

/// How many elements it prints, counted no further than just past the limit.
fn printed_count(value: &Value) -> u128 {
    let list = match value {
        Value::List(list) => list,
        Value::Tuple(parts) => return parts.iter().map(printed_count).max().unwrap_or(1),
        _ => return 1,
    };
    let items = match &**list {
        List::Items(items) => items,
        List::Rows { data, .. } => return data.len() as u128,
        _ => return list.len(),
    };
    let mut count = 0_u128;
    for item in items {
        count = count.saturating_add(printed_count(item).max(1));
        if count > MAX_LIST {
            break;
        }
    }
    count
}
