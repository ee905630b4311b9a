//! Checks the rules of the first cell, of each cell stood on, and of the last.

use rustc_hash::FxHashMap;

use super::choices::Choices;
use super::facts::{Facts, run_of};
use super::{Follower, Stage};
use crate::bind::puzzle::Waypoints;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{Cell, Expr, Value, show_cell};

/// The two cells that this move of the path joins, the lower first.
pub(super) fn joined(path: &[Cell], moves: usize) -> [&[i64]; 2] {
    let (from, to) = (&path[moves - 1][..], &path[moves][..]);
    [from.min(to), from.max(to)]
}

/// If a rule is broken: what is wrong, the rule's statement, and the label for it.
type Breach = Option<(String, Span, String)>;

impl Follower<'_> {
    /// The facts on the first cell for each choice of the tracks, or none if no path starts there.
    pub(super) fn start(&mut self) -> Fallible<Vec<Facts>> {
        let (puzzle, cell) = (self.puzzle, self.cell());
        self.env.here[..cell.len()].copy_from_slice(cell);
        let breach = match self.obstacle(cell)? {
            Some((what, span)) => Some((format!("is {what}"), span, "because of this".into())),
            None => self.bad_start()?,
        };
        if let Some((what, span, label)) = breach {
            self.refuse(Stage::Cell, format!("{} {what}", self.subject()), span, label);
            return Ok(Vec::new());
        }

        let (mut walks, mut memory) = (Vec::new(), self.budget.empty_reservation("the ways to follow this path"));
        let mut choices = Choices::new(&puzzle.rules.facts, &mut self.env)?;
        if let Some(track) = choices.empty_track() {
            let label = format!("`{}` has no value to begin with there", track.name);
            self.refuse(Stage::Cell, format!("{} begins no path", self.subject()), track.span, label);
            return Ok(walks);
        }
        while let Some(chosen) = choices.next_choice() {
            self.budget.spend(super::MOVE_WORK)?;
            let facts = Facts::first(&puzzle.rules.facts, chosen, cell.len(), &mut self.env)?;
            if self.may_stand(&facts)? {
                memory.grow(facts.bytes())?;
                walks.push(facts);
            }
        }
        Ok(walks)
    }

    fn bad_start(&mut self) -> Fallible<Breach> {
        for start in &self.puzzle.starts {
            if self.env.holds(&start.cells.condition)? {
                let dropped = self.env.value(&start.weight)? == Value::Int(0);
                return Ok(
                    dropped.then(|| ("has the weight 0".into(), start.cells.span, "weight 0 drops a start".into()))
                );
            }
        }

        let (written, grid) = (self.puzzle.starts[0].cells.span, &self.puzzle.grid);
        Ok(Some(match written.is_nowhere() {
            true => (
                "is not where paths start".into(),
                grid.axes[0].span,
                format!("without a `start`, that is {}", show_cell(&grid.region().low)),
            ),
            false => ("is not where paths start".into(), written, "they start here".into()),
        }))
    }

    /// Why no path stands on this cell, if none does.
    pub(super) fn obstacle(&mut self, cell: &[i64]) -> Fallible<Option<(&'static str, Span)>> {
        let (grid, region) = (&self.puzzle.grid, self.puzzle.grid.region());
        if let Some(axis) = (0..cell.len()).find(|&axis| !(region.low[axis]..=region.high[axis]).contains(&cell[axis]))
        {
            return Ok(Some(("outside the grid", grid.axes[axis].span)));
        }
        Ok(self.first_holding(&self.puzzle.blocks, cell)?.map(|span| ("blocked", span)))
    }

    fn is_tour(&self) -> bool {
        self.puzzle.rules.closed.is_some() && self.puzzle.rules.no_revisits.is_some()
    }

    fn visited_before(&self, cell: &[i64], moves: usize) -> bool {
        self.first_visits.get(cell).is_some_and(|first| *first < moves)
    }

    /// Whether the path may stand on its latest cell with these facts, which the evaluator reads.
    pub(super) fn may_stand(&mut self, facts: &Facts) -> Fallible<bool> {
        let mut breach = self.repetition().or_else(|| self.waypoint_out_of_order());
        for pattern in &self.puzzle.rules.avoids {
            if breach.is_none() && facts.ends_with(&run_of(pattern, &mut self.env)?) {
                breach = Some(("completes a run of moves that is avoided".into(), pattern.span, "this run".into()));
            }
        }
        if let Some((what, span, label)) = breach {
            self.refuse(Stage::Cell, format!("{} {what}", self.subject()), span, label);
            return Ok(false);
        }
        self.obeys(&self.puzzle.rules.keeps, true, (Stage::Keep, "keep"), facts)
    }

    /// Checks `no revisits` and `no retracing`.
    fn repetition(&self) -> Breach {
        let (rules, moves, cell) = (&self.puzzle.rules, self.moves, self.cell());
        let is_home = |moves: usize| self.is_tour() && moves > 0 && self.path[moves] == self.path[0];
        if let Some(span) = rules.no_revisits {
            if is_home(moves.saturating_sub(1)) {
                return Some((
                    "goes on after the tour is closed".into(),
                    span,
                    "a tour finishes on landing at its start".into(),
                ));
            }
            if self.visited_before(cell, moves) && !(is_home(moves) && moves >= 3) {
                let label = if is_home(moves) { "a tour takes at least three moves" } else { "because of this" };
                return Some(("lands on a cell that the path has stood on".into(), span, label.into()));
            }
        }

        let span = rules.no_retracing.filter(|_| moves > 0)?;
        let first = self.first_joins[&joined(self.path, moves)];
        (first < moves).then(|| (format!("joins the same cells as move {first}"), span, "because of this".into()))
    }

    fn waypoint_out_of_order(&self) -> Breach {
        let (cell, moves) = (self.cell(), self.moves);
        self.puzzle.waypoints.iter().filter(|_| !self.visited_before(cell, moves)).find_map(|waypoints| {
            let Waypoints::Ordered { cells, mandatory, span } = waypoints else { return None };
            let place = cells.place(cell)?;
            let clashes = |&(other, point): &(usize, &[i64])| match self.visited_before(point, moves) {
                true => other > place,
                false => other < place && *mandatory,
            };
            let (other, point) = cells.points().enumerate().find(clashes)?;
            let when = if other < place { "before" } else { "after" };
            let what = format!("visits waypoint {} {when} waypoint {}, {}", place + 1, other + 1, show_cell(point));
            Some((what, *span, "first visits follow this order".into()))
        })
    }

    /// Those of the walks that may finish here, whatever their objective.
    pub(super) fn finish(&mut self, walks: Vec<Facts>) -> Fallible<Vec<Facts>> {
        let cell = self.cell();
        self.env.here[..cell.len()].copy_from_slice(cell);
        self.env.steps = self.moves as i64;
        if let Some((what, span, label)) =
            self.bad_end()?.map_or_else(|| self.missed_waypoint(), |breach| Ok(Some(breach)))?
        {
            self.refuse(Stage::Cell, format!("the path {what}"), span, label);
            return Ok(Vec::new());
        }

        let mut counting = Vec::new();
        for facts in walks {
            facts.load(&mut self.env);
            if self.obeys(&self.puzzle.rules.requires, true, (Stage::Require, "require"), &facts)? {
                counting.push(facts);
            }
        }
        Ok(counting)
    }

    fn bad_end(&mut self) -> Fallible<Breach> {
        let (puzzle, shown) = (self.puzzle, show_cell(self.cell()));
        if self.first_holding(&puzzle.ends, self.cell())?.is_none() {
            let what = format!("finishes on {shown}, which is not an end");
            return Ok(Some(match puzzle.ends[0].span {
                span if span.is_nowhere() => (
                    what,
                    puzzle.grid.axes[0].span,
                    format!("without an `end`, paths end on {}", show_cell(&puzzle.grid.region().high)),
                ),
                span => (what, span, "paths end here".into()),
            }));
        }

        match puzzle.rules.closed {
            Some(span) if self.cell() != self.path[0] => {
                return Ok(Some((format!("finishes on {shown}, not on its start"), span, "because of this".into())));
            }
            Some(span) if self.is_tour() && self.moves == 0 => {
                return Ok(Some(("has no moves".into(), span, "a tour takes at least three".into())));
            }
            _ => {}
        }

        let moves = self.moves as i64;
        Ok(puzzle.lengths.iter().find_map(|length| {
            let (least, most) = (length.least.filter(|least| moves < *least), length.most.filter(|most| moves > *most));
            let label = least
                .map(|least| format!("it needs at least {least}"))
                .or(most.map(|most| format!("it may have {most}")))?;
            Some((format!("has {moves} {}", if moves == 1 { "move" } else { "moves" }), length.span, label))
        }))
    }

    fn missed_waypoint(&mut self) -> Fallible<Breach> {
        for waypoints in &self.puzzle.waypoints {
            let (visited, span) = match waypoints {
                Waypoints::Ordered { mandatory: false, .. } => continue,
                Waypoints::Ordered { cells, span, .. } => {
                    (cells.points().try_for_each(|cell| must_visit(&self.first_visits, cell)), *span)
                }
                Waypoints::Unordered(rule) => (self.must_visit_all(&rule.condition, rule.span), rule.span),
            };

            match visited {
                Err(missed) if missed.code == Code::BrokenRule => {
                    return Ok(Some((missed.message.clone(), span, "it must visit that cell".into())));
                }
                other => other?,
            }
        }
        Ok(None)
    }

    /// Fails on the lowest cell that passes the test and that the path never stands on.
    fn must_visit_all(&mut self, test: &Expr, span: Span) -> Fallible<()> {
        let (here, region) = (self.env.here, self.puzzle.grid.region());
        let visited = self.env.each_cell(test, &region, span, &mut |_, cell| must_visit(&self.first_visits, cell));
        self.env.here = here;
        visited
    }
}

/// Fails with a broken rule if the path never stands on the cell. The message completes "the path …".
fn must_visit(visits: &FxHashMap<&[i64], usize>, cell: &[i64]) -> Fallible<()> {
    if visits.contains_key(cell) {
        return Ok(());
    }
    Err(Diagnostic::new(Code::BrokenRule, format!("never stands on {}", show_cell(cell))))
}
