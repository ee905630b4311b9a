//! Which part of the grid is drawn, and how many paths arrive on each of its cells.

use dashu_base::{EstimatedLog2, UnsignedAbs};
use rustc_hash::FxHashMap;

use super::{MAX_CELLS, Spot};
use crate::bind::puzzle::{Puzzle, Waypoints};
use crate::check::rules::Rule;
use crate::diagnostic::{Fallible, Span};
use crate::engine::Group;
use crate::expr::{Cell, Expr, Op, Ranges, Region, Type};
use crate::host::{Budget, Meter, SECOND};
use crate::number::Amount;
use crate::number::long::fraction;
use crate::plan::{self, Question};
use crate::solve::{Solver, Used};

/// The picture goes without numbers that take more work.
pub(super) const MOST_WORK: u64 = 20 * SECOND;

pub(super) struct Count {
    pub text: String,
    /// This is about its logarithm. There is none for 0, and for a residue, whose size means nothing.
    pub size: Option<f64>,
    /// The objective's best value on this cell.
    pub best: Option<String>,
}

impl Count {
    pub fn new(group: &Group, meter: &mut Meter) -> Fallible<Self> {
        let number = group.sums[0].to_fraction();
        let exact = !matches!(group.sums[0], Amount::Residue(..)) && !number.is_zero();
        let size =
            exact.then(|| f64::from(number.numerator().unsigned_abs().log2_est() - number.denominator().log2_est()));
        let best: Vec<_> = group.best.iter().map(|part| part.show(&Type::Integer)).collect();
        Ok(Self { text: fraction::to_decimal(&number, meter)?, size, best: (!best.is_empty()).then(|| best.join(" ")) })
    }

    /// Whole if it has no more characters than this, and else its first digits, as in `1.2e15`.
    pub fn within(&self, characters: usize) -> String {
        if self.text.len() <= characters {
            return self.text.clone();
        }

        let (sign, digits) = self.text.split_at(usize::from(self.text.starts_with('-')));
        let logarithm = |digits: &str| {
            let leading = &digits[..digits.len().min(15)];
            leading.parse::<f64>().unwrap_or(1.0).log10() + (digits.len() - leading.len()) as f64
        };
        let size =
            digits.split_once('/').map_or(logarithm(digits), |(above, below)| logarithm(above) - logarithm(below));
        let (exponent, tenths) = (size.floor(), (10_f64.powf(size - size.floor()) * 10.0).round());
        if tenths < 100.0 {
            format!("{sign}{:.1}e{exponent}", tenths / 10.0)
        } else {
            format!("{sign}1.0e{}", exponent + 1.0)
        }
    }
}

/// The whole grid if that can be drawn; otherwise what paths can reach, or else the box around the special cells.
/// With it, whether no path that counts can leave it.
pub(super) fn region_to_draw(puzzle: &Puzzle, path: &[Cell], budget: &Budget) -> Fallible<(Region, bool)> {
    let whole = puzzle.grid.region();
    if whole.cells() <= MAX_CELLS {
        return Ok((whole, true));
    }
    let reach = plan::faithful(puzzle, &Question::exists(), budget)?.region;
    let drawn = path.iter().fold(reach, |region, cell| region.hull(&Region::point(cell)));
    if drawn.is_bounded() && !drawn.is_empty() {
        return Ok((drawn, true));
    }

    let tests = puzzle.starts.iter().map(|start| &start.cells).chain(&puzzle.ends).chain(&puzzle.blocks);
    let boxes = tests
        .map(|test| Ranges::on(&whole).cells_passing(&test.condition))
        .chain(path.iter().map(|cell| Region::point(cell)));
    let mut around = boxes.filter(Region::is_bounded).fold(Region::empty(whole.low.len()), |all, one| all.hull(&one));
    if around.is_empty() {
        return Ok((whole, true));
    }
    around.low.iter_mut().for_each(|low| *low = low.saturating_sub(2));
    around.high.iter_mut().for_each(|high| *high = high.saturating_add(2));
    Ok((around.intersection(&whole), false))
}

pub(super) struct Counts {
    /// The counts of the walks that arrive, before the rules for the last cell.
    arriving: FxHashMap<Cell, Count>,
    /// The counts of the paths that count, if there are such rules.
    finishing: Option<FxHashMap<Cell, Count>>,
}

impl Counts {
    pub fn take(&mut self, spot: &Spot) -> Option<Count> {
        let arriving = self.arriving.remove(&spot.cell);
        let Some(finishing) = self.finishing.as_mut().filter(|_| spot.roles.end) else { return arriving };
        finishing.remove(&spot.cell).or(arriving.map(|_| Count { text: "0".into(), size: None, best: None }))
    }
}

/// The counts, or none, and the sentences that say what they are or why there are none.
pub(super) fn on_each_cell(
    puzzle: &Puzzle,
    region: &Region,
    holds_all_paths: bool,
    solver: Solver<'_>,
) -> Fallible<(Option<Counts>, Vec<String>)> {
    let budget = solver.budget.portion(MOST_WORK, u64::MAX);
    let here = Expr::coordinates_of(Op::Here, region.low.len());
    let question = Question { key: Some(Expr::cell(here.clone(), Span::default())), ..Question::count() };
    let count = |puzzle: &Puzzle| {
        let tally = Solver { budget: &budget, ..solver }.tally(puzzle, &question, &mut Used::default())?;
        let mut meter = budget.meter();
        let groups = tally.groups.iter().filter_map(|(cell, group)| Some((cell.as_ref()?.coordinates(), group)));
        groups.map(|(cell, group)| Ok((cell, Count::new(group, &mut meter)?))).collect::<Fallible<FxHashMap<_, _>>>()
    };

    // The open puzzle ends on any cell drawn, and has none of the rules for the last cell.
    let (mut puzzle, drawn) = (puzzle.clone(), Rule { condition: Expr::within(&here, region), span: Span::default() });
    puzzle.rules.keeps.extend((!holds_all_paths).then(|| drawn.clone()));
    let mut open = Puzzle { ends: vec![drawn], ..puzzle.clone() };
    open.waypoints.retain(|waypoints| matches!(waypoints, Waypoints::Ordered { mandatory: false, .. }));
    let has_last_rules = !std::mem::take(&mut open.rules.requires).is_empty()
        | open.rules.closed.take().is_some()
        | (open.waypoints.len() < puzzle.waypoints.len())
        | (open.lengths.iter_mut().filter_map(|length| length.least.take()).max() > Some(0));

    let best = if puzzle.rules.objective.is_some() { "best " } else { "" };
    let mut notes = vec![format!("Each number counts the {best}paths that arrive on its cell.")];
    let counts = has_last_rules.then(|| count(&puzzle)).transpose().and_then(|finishing| {
        let arriving = match count(&open) {
            Err(error) if finishing.is_some() => {
                notes = vec![format!("Only the end cells have numbers. For the others, {}.", error.message)];
                FxHashMap::default()
            }
            arriving => arriving?,
        };
        notes.extend(has_last_rules.then(|| "On an end cell, only those that obey every rule.".into()));
        Ok(Counts { arriving, finishing })
    });
    solver.budget.check_interruption()?;

    notes.extend((!holds_all_paths).then(|| "Paths that leave the picture are not counted.".into()));
    notes.extend(puzzle.modulus.map(|modulus| format!("Counts are modulo {}.", modulus.get())));
    Ok(match counts {
        Ok(counts) => (Some(counts), notes),
        Err(error) => (None, vec![format!("There are no numbers: {}.", error.message)]),
    })
}
