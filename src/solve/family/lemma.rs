//! Counts families that do not meet as a determinant of single counts (Lindström, Gessel and Viennot).
//!
//! Walkers that share a start leave it by different moves, so it counts as one start for each of those, its **ports**.
//! The same holds for a shared end.

use std::sync::Arc;

use super::determinant::determinant;
use super::pairing::Pairing;
use crate::bind::puzzle::{Puzzle, Route};
use crate::diagnostic::{Fallible, Span};
use crate::engine::{Group, Tally};
use crate::expr::{Cell, CellSet, Expr, Op, Value};
use crate::number::{Amount, Modulus};
use crate::plan::Question;
use crate::solve::tree::as_one;
use crate::solve::{Solver, Used};

/// No more determinants are added up, one for each way to choose among the ports.
const MOST_CHOICES: usize = 1_000;
/// A count of families that is not 0 is hardly ever a multiple of this prime.
const WITNESS_MODULUS: u64 = (1 << 31) - 1;

/// A row or a column of the matrix.
struct Port<'a> {
    cell: &'a Cell,
    /// The one offset by which paths leave the start, or reach the end, if it is shared.
    offset: Option<&'a Cell>,
}

/// The rows or the columns, from left to right.
struct Side<'a> {
    ports: Vec<Port<'a>>,
    /// Each way to give the walkers a port each, as places among `ports`.
    choices: Vec<Vec<usize>>,
}

impl<'a> Side<'a> {
    /// `None` if there are too many choices.
    fn new(cells: &[&'a Cell], offsets: &[&'a Cell]) -> Option<Self> {
        let mut side = Self { ports: Vec::new(), choices: vec![Vec::new()] };
        for sharing in cells.chunk_by(|a, b| a == b) {
            let (cell, first) = (sharing[0], side.ports.len());
            match sharing.len() {
                1 => side.ports.push(Port { cell, offset: None }),
                _ => side.ports.extend(offsets.iter().map(|offset| Port { cell, offset: Some(offset) })),
            }

            let own = first..side.ports.len();
            let subsets = (0_u32..1 << own.len()).filter(|bits| bits.count_ones() as usize == sharing.len());
            let extended = subsets.flat_map(|bits| {
                let taken = own.clone().filter(move |port| bits >> (port - first) & 1 == 1);
                side.choices.iter().map(move |earlier| earlier.iter().copied().chain(taken.clone()).collect())
            });
            side.choices = Some(extended.collect::<Vec<_>>()).filter(|choices| choices.len() <= MOST_CHOICES)?;
        }
        Some(side)
    }
}

/// The determinants that count the families of a proved pairing.
pub(super) struct Lemma<'a> {
    pairing: &'a Pairing,
    starts: Side<'a>,
    ends: Side<'a>,
}

impl<'a> Lemma<'a> {
    /// `None` if it would take too many determinants.
    pub fn new(pairing: &'a Pairing) -> Option<Self> {
        let [firsts, lasts] =
            [0, 1].map(|side| pairing.routes.iter().map(|route| route.terminals()[side]).collect::<Vec<_>>());
        let mut offsets: Vec<_> = pairing.offsets.iter().collect();
        let starts = Side::new(&firsts, &offsets)?;
        // The move that leads furthest left comes from furthest right.
        offsets.reverse();
        let ends = Side::new(&lasts, &offsets)?;
        (starts.choices.len() * ends.choices.len() <= MOST_CHOICES).then_some(Self { pairing, starts, ends })
    }

    /// The question has no key and no objective, and its first sum, if any, is the count.
    pub fn tally(&self, puzzle: &Puzzle, question: &Question, solver: Solver<'_>, used: &mut Used) -> Fallible<Tally> {
        let sums = self.sums(puzzle, &question.sums, solver, used)?;
        let exists = !question.needs_reach || !are_zero(&sums) || self.exists(puzzle, solver, used)?;
        Ok(Tally { groups: exists.then_some((None, Group { best: Vec::new(), sums })).into_iter().collect() })
    }

    /// Weights may cancel and a residue may be 0, so only an exact count without weights shows that there is no family.
    fn exists(&self, puzzle: &Puzzle, solver: Solver<'_>, used: &mut Used) -> Fallible<bool> {
        let mut unweighted = puzzle.clone();
        for rule in &mut unweighted.rules.moves {
            rule.weight = Expr::if_else(as_one(&rule.weight), Expr::integer(1), Expr::integer(0));
        }
        for modulus in [Some(Modulus::new(WITNESS_MODULUS)), None] {
            unweighted.modulus = modulus;
            if !are_zero(&self.sums(&unweighted, &Question::count().sums, solver, used)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sums(&self, puzzle: &Puzzle, sums: &[Expr], solver: Solver<'_>, used: &mut Used) -> Fallible<Vec<Amount>> {
        let mut results = vec![Amount::of(0, puzzle.modulus); sums.len()];
        if sums.is_empty() || self.starts.choices.is_empty() || self.ends.choices.is_empty() {
            return Ok(results);
        }
        let mut memory = solver.budget.empty_reservation("the counts between starts and ends");
        let mut matrix = Vec::new();
        for start in &self.starts.ports {
            let row = self.row(start, puzzle, sums, solver, used)?;
            memory.grow(
                row.iter().flatten().map(|amount| 2 * (size_of::<Amount>() as u64 + amount.heap_bytes())).sum(),
            )?;
            matrix.push(row);
        }

        // A total is a derivative of the count, which takes that total in place of the count in one row at a time.
        solver.budget.begin("working out the determinant", 0);
        let mut meter = solver.budget.meter();
        let choices =
            self.starts.choices.iter().flat_map(|rows| self.ends.choices.iter().map(move |columns| (rows, columns)));
        for (rows, columns) in choices {
            for (sum, result) in results.iter_mut().enumerate() {
                for marked in if sum == 0 { &rows[..1] } else { &rows[..] } {
                    let entry =
                        |row: &usize, column: &usize| &matrix[*row][*column][if row == marked { sum } else { 0 }];
                    let minor: Vec<_> =
                        rows.iter().map(|row| columns.iter().map(|column| entry(row, column)).collect()).collect();
                    *result = result.plus(&determinant(&minor, puzzle.modulus, &mut meter)?, &mut meter)?;
                }
            }
        }

        // Walkers with the same route may take each other's places. There are no more of them than offsets.
        let alike = self.pairing.routes.chunk_by(|a: &Route, b| a.terminals() == b.terminals());
        for orders in alike.map(|routes| Amount::of((1..=routes.len() as i64).product(), puzzle.modulus)) {
            results = results.iter().map(|sum| sum.times(&orders, &mut meter)).collect::<Fallible<_>>()?;
        }
        Ok(results)
    }

    /// The sums of the paths from one port to each end's. One walk serves all ends that are reached by the same offset.
    fn row(
        &self,
        start: &Port<'_>,
        puzzle: &Puzzle,
        sums: &[Expr],
        solver: Solver<'_>,
        used: &mut Used,
    ) -> Fallible<Vec<Vec<Amount>>> {
        let (question, ends) = (self.question_of_a_walk(sums), &self.ends.ports);
        let mut row = vec![vec![Amount::of(0, puzzle.modulus); sums.len()]; ends.len()];
        let is_any_shared = ends.iter().any(|end| end.offset.is_some());
        for last in &self.pairing.offsets[..if is_any_shared { self.pairing.offsets.len() } else { 1 }] {
            let mut walk = puzzle.alone_between(start.cell, None);
            let other_firsts =
                self.pairing.offsets.iter().filter(|offset| start.offset.is_some_and(|own| own != *offset));
            other_firsts.for_each(|offset| bar(&mut walk, start.cell, offset, i64::checked_add));
            let other_lasts =
                ends.iter().filter_map(|end| Some((end.cell, end.offset.filter(|offset| *offset != last)?)));
            other_lasts.for_each(|(cell, offset)| bar(&mut walk, cell, offset, i64::checked_sub));

            let tally = solver.tally(&walk, &question, used)?;
            for (entry, end) in row.iter_mut().zip(ends).filter(|(_, end)| end.offset.is_none_or(|own| own == last)) {
                if let Some(group) = tally.groups.get(&question.key.as_ref().map(|_| Value::cell(end.cell))) {
                    entry.clone_from(&group.sums);
                }
            }
        }
        Ok(row)
    }

    /// Asks for these sums on each end.
    pub fn question_of_a_walk(&self, sums: &[Expr]) -> Question {
        let has_several_ends = self.ends.ports.iter().any(|end| end.cell != self.ends.ports[0].cell);
        let key = has_several_ends.then(|| Expr::cell(Expr::coordinates_of(Op::Here, 2), Span::default()));
        Question { key, sums: sums.to_vec(), ..Question::default() }
    }
}

fn are_zero(sums: &[Amount]) -> bool {
    sums.iter().all(|sum| sum.to_fraction().is_zero())
}

/// Blocks the edge between a cell and the one that `shift` moves it to.
fn bar(puzzle: &mut Puzzle, cell: &Cell, offset: &Cell, shift: fn(i64, i64) -> Option<i64>) {
    let Some(other) = cell.iter().zip(offset).map(|(at, by)| shift(*at, *by)).collect::<Option<Cell>>() else { return };
    if puzzle.grid.region().contains(&other) {
        let (edges, _) =
            puzzle.barred.get_or_insert_with(|| (Arc::new(CellSet::new(2 * cell.len(), 0)), Span::default()));
        Arc::make_mut(edges).insert(&Value::edge(Value::cell(cell), Value::cell(&other)).coordinates());
    }
}
