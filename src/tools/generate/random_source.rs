//! Chooses the sizes and ranges of a random input.

use std::collections::BTreeSet;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

use super::item::Item;
use super::quantities::{Quantity, Target, satisfy};
use super::random_values::{self, Ends, favouring_ends, near_zero, stream};
use super::write::{MOST_VALUES, ValueSource, too_large};
use super::{Recipe, Values, unfit};
use crate::bind::binder::{Binder, Bound};
use crate::bind::input::Limits;
use crate::syntax::tree::Shape;

/// How far a range goes where the spec leaves it open.
const OPEN_REACH: i64 = 100;
/// What an `assume` must refuse to count as a bound.
const FAR: i64 = 1 << 40;

pub(super) struct RandomSource {
    recipe: Recipe,
    rng: Pcg64Mcg,
    attempt: u64,
    /// How often the case in hand has failed.
    failures: u64,
    /// The values drawn in all attempts.
    drawn: u64,
    notes: BTreeSet<String>,
    /// The cells that the case in hand has listed so far.
    listed: FxHashSet<Vec<i64>>,
}

impl RandomSource {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            rng: stream(recipe.seed, u64::MAX),
            attempt: 0,
            failures: 0,
            drawn: 0,
            notes: BTreeSet::new(),
            listed: FxHashSet::default(),
        }
    }

    pub fn begin_attempt(&mut self, attempt: u64) {
        (self.attempt, self.failures) = (attempt, 0);
        self.notes.clear();
    }

    pub fn has_drawn_too_much(&self) -> bool {
        self.drawn > 20 * MOST_VALUES
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes.into_iter().collect()
    }

    /// The range with both ends; one that is open lies about `reach` away.
    fn closed(&mut self, limits: Limits, reach: i64, what: impl Fn() -> String) -> Ends {
        let low = limits
            .low
            .unwrap_or_else(|| limits.high.filter(|high| *high <= 0).map_or(0, |it| it.saturating_sub(reach)));
        let high = limits.high.unwrap_or(if low < reach / 2 { reach } else { low.saturating_add(reach) });
        if limits.high.is_none() || limits.low.is_none() {
            self.notes.insert(format!("the spec leaves {} open, so it is kept within {low}..{high}", what()));
        }
        (low, high)
    }

    /// The value to aim for. It strays further from the plain choice the more attempts have failed.
    fn target(&mut self, (low, high): Ends) -> i64 {
        let failures = self.attempt + self.failures;
        match self.recipe.reach {
            Some(reach) => favouring_ends(&mut self.rng, near_zero((low, high), reach + failures as i64 / 8)),
            None if failures < 4 || self.rng.random_ratio(1, 2 + failures as u32 / 8) => high,
            None => {
                // Down by a random number of halvings, because sizes that are too large are so by a factor.
                let halvings = self.rng.random_range(0..=(failures / 4).min(63));
                let span = high.abs_diff(low) >> halvings;
                low.wrapping_add_unsigned(self.rng.random_range(span / 2..=span))
            }
        }
    }

    /// Values for quantities, each with its range and its name.
    fn choose(&mut self, wanted: &[(Quantity, Limits, String)], form: &Item, binder: &mut Binder) -> Bound<Vec<i64>> {
        let mut targets = Vec::new();
        for (quantity, limits, name) in wanted {
            let (quantity, ends) = (*quantity, limits.ends());
            if ends.0 > ends.1 {
                return Err(unfit(format!("the range of {name} is empty"), form.read.span).into());
            }

            // An `assume` may bound what the `read` leaves open.
            let mut furthest = |target: i64| {
                let least = |(quantity, limits, _): &(Quantity, Limits, String)| Target {
                    quantity: *quantity,
                    value: limits.ends().0,
                    ends: limits.ends(),
                };
                let target = target.clamp(ends.0, ends.1);
                let others = wanted.iter().filter(|other| other.0 != quantity).map(least);
                let targets: Vec<_> = [Target { quantity, value: target, ends }].into_iter().chain(others).collect();
                satisfy(&targets, binder).map(|it| it[0]).filter(|it| it.abs_diff(target) > 1 << 20)
            };
            let limits =
                Limits { low: limits.low.or_else(|| furthest(-FAR)), high: limits.high.or_else(|| furthest(FAR)) };

            let usual = self.closed(limits, OPEN_REACH, || name.clone());
            targets.push(Target { quantity, value: self.target((usual.0, usual.1.max(usual.0))), ends });
        }
        let assumption = binder.model.assumes.first().map_or(form.read.span, |assume| assume.span);
        satisfy(&targets, binder).ok_or_else(|| unfit("an `assume` is broken", assumption).into())
    }

    fn size(&mut self, form: &Item, binder: &mut Binder) -> Bound<(u64, u64)> {
        let (name, from) = (&form.read.name, |low| Limits { low: Some(low), high: None });
        let wanted = match (form.rows, form.columns) {
            (Some(rows), Some(columns)) => return Ok((rows, columns)),
            (None, None) => vec![
                (Quantity::Rows, from(1), format!("the number of rows of `{name}`")),
                (Quantity::Columns, from(1), format!("the number of columns of `{name}`")),
            ],
            _ => {
                let least = matches!(form.read.shape, Shape::Word).into();
                vec![(Quantity::Length(form.read.target), from(least), format!("the length of `{name}`"))]
            }
        };
        let chosen = self.choose(&wanted, form, binder)?;
        Ok((chosen[0] as u64, form.columns.unwrap_or(chosen[chosen.len() - 1] as u64)))
    }

    /// The ranges in which the coordinates of a cell are drawn.
    fn axes(&mut self, form: &Item, count: usize, binder: &mut Binder) -> Bound<Vec<Ends>> {
        let mut axes = Vec::new();
        for axis in &binder.grid()?.axes {
            let reach = OPEN_REACH.max(2 * count.isqrt() as i64);
            let ends = self.closed(Limits::of_axis(axis), reach, || format!("`{}` in `{}`", axis.name, form.read.name));
            // On a grid that is huge even in a small input, the paths are near its origin.
            axes.push(match self.recipe.reach {
                Some(reach) if ends.1.abs_diff(ends.0) >= OPEN_REACH as u64 => near_zero(ends, reach.max(count as i64)),
                _ => ends,
            });
        }
        Ok(axes)
    }
}

impl ValueSource for RandomSource {
    fn cases(&mut self, fixed: Option<u64>) -> u64 {
        fixed.unwrap_or_else(|| if self.recipe.reach.is_some() { self.rng.random_range(1..=3) } else { 3 })
    }

    fn retries(&mut self, failures: u64) -> bool {
        self.failures = failures;
        failures < 40 && !self.has_drawn_too_much()
    }

    fn table(&mut self, (round, item): (usize, usize), form: &Item, room: u64, binder: &mut Binder) -> Bound<Values> {
        let read = form.read;
        if item == 0 {
            self.listed.clear();
        }
        if let Shape::Integer = read.shape {
            let wanted = [(Quantity::Input(read.target), form.values, format!("`{}`", read.name))];
            return Ok(Values { rows: 1, columns: 1, values: self.choose(&wanted, form, binder)? });
        }

        let (rows, columns) = self.size(form, binder)?;
        // A cell in a list costs far more than a value in a layer.
        let weight = if form.coordinates.is_empty() { 1 } else { 4 };
        if rows.saturating_mul(columns.max(1)).saturating_mul(weight) > room {
            return Err(too_large(read.span).into());
        }
        self.drawn += rows * columns * weight;
        let (rows, columns) = (rows as usize, columns as usize);

        let part = (self.attempt + self.failures) << 32 | u64::from(round > 0) << 31 | item as u64;
        let mut style = stream(self.recipe.style, part);
        let mut values = Vec::new();
        if columns > form.coordinates.len() && rows > 0 {
            let ends = self.closed(form.values, OPEN_REACH, || format!("the range of `{}`", read.name));
            if ends.0 > ends.1 {
                return Err(unfit(format!("the range of `{}` is empty", read.name), read.span).into());
            }
            let (count, large) = (rows * (columns - form.coordinates.len()), self.recipe.reach.is_none_or(|it| it > 8));
            values = random_values::values(count, ends, large, &mut style, &mut self.rng);
        }

        if !form.coordinates.is_empty() {
            let axes = self.axes(form, rows, binder)?;
            let (cells, mut last_column) =
                (random_values::cells(rows, &axes, &mut self.listed, &mut style, &mut self.rng), values.into_iter());
            values = Vec::with_capacity(rows * columns);
            for cell in cells {
                values.extend(&cell);
                if let Shape::Edges { .. } = read.shape {
                    values.extend(random_values::neighbour(&cell, &axes, &mut self.rng));
                }
                values.extend(last_column.next());
            }
        }
        Ok(Values { rows, columns, values })
    }
}
