//! Single paths: listed, ranked, sampled or judged.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use dashu_int::UBig;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Error, Input, Report, Session};
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::solve::Solver;
use crate::tools::family;
use crate::tools::paths::{self, show_path};

const MAX_PATHS: u64 = 10_000_000;

/// Which paths are wanted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Selection {
    /// This many at most, in the order of their start cells and then move by move.
    First(u64),
    /// The one at this place in that order.
    Nth(Rank),
    /// Independent draws, each in proportion to its weight.
    Sample {
        /// How many to draw.
        count: u64,
        /// The same seed gives the same draws.
        seed: u64,
    },
}

/// A place in the order of paths, from 1 and of any size. It is parsed from digits, `1e30` or `10^30`.
#[derive(Clone, Debug)]
pub struct Rank(UBig);

impl FromStr for Rank {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |digits: &str| digits.replace('_', "").parse::<UBig>().ok();
        let power = |base: UBig, exponent: &str| Some(base.pow(exponent.parse::<u16>().ok()?.into()));
        let value = match (text.split_once('e'), text.split_once('^')) {
            (Some((digits, exponent)), _) => number(digits).zip(power(10_u8.into(), exponent)).map(|(a, b)| a * b),
            (_, Some((base, exponent))) if base.len() < 20 => number(base).and_then(|base| power(base, exponent)),
            _ => number(text),
        };
        value.filter(|value| !value.is_zero()).map(Self).ok_or("expected a whole number from 1 on, as in `5` or `1e30`")
    }
}

/// One path, or with walkers one family. It serialises as a line of `ways paths --json`.
///
/// A path displays as in `(1,1) (1,2)`, and a family as one whole line for each walker.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    cells: &'a [&'a [i64]],
    /// How many of the cells each walker of a family has.
    lengths: Option<&'a [usize]>,
}

impl<'a> Path<'a> {
    /// The cells stood on, each as its coordinates. Those of a family go walker by walker.
    pub fn cells(self) -> &'a [&'a [i64]] {
        self.cells
    }

    /// The path of each walker, if this is a family.
    pub fn walkers(self) -> Option<Vec<Self>> {
        let mut rest = self.cells;
        let own = |length: &usize| Some(Self { cells: rest.split_off(..*length)?, lengths: None });
        self.lengths?.iter().map(own).collect()
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.walkers() {
            Some(paths) => paths.iter().try_for_each(|path| writeln!(formatter, "{path}")),
            None => formatter.write_str(&show_path(self.cells.iter().copied())),
        }
    }
}

impl Serialize for Path<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(paths) = self.walkers() {
            return json!({"walkers": paths}).serialize(serializer);
        }
        let cells: Vec<Vec<_>> = self.cells.iter().map(|cell| cell.iter().map(i64::to_string).collect()).collect();
        json!({"cells": cells}).serialize(serializer)
    }
}

/// Whether a given path counts. It serialises as `ways paths --why --json` does.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    counts: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Report>,
}

impl Verdict {
    /// The first rule that the path breaks; none if it counts.
    pub fn broken_rule(&self) -> Option<&Report> {
        self.rule.as_ref()
    }

    /// The verdict as the command shows it, with or without a terminal's colours.
    pub fn render(&self, color: bool) -> String {
        match &self.rule {
            None => "This path counts.\n".into(),
            Some(rule) => format!("This path does not count.\n\n{}", rule.render(color)),
        }
    }
}

impl Session {
    /// Gives paths of one case of the input, counted from 1, to `visit`, until that breaks.
    ///
    /// # Errors
    /// As for [`Session::answer`]; also a case or a rank that is not there, and infinitely many paths.
    pub fn paths(
        &self,
        input: Input<'_>,
        case: u64,
        selection: &Selection,
        mut visit: impl FnMut(Path<'_>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let wanted = match selection {
            Selection::First(count) | Selection::Sample { count, .. } => *count,
            Selection::Nth(_) => 1,
        };
        let mut found = 0;
        let mut visit = |path: Path<'_>| {
            found += 1;
            if found > MAX_PATHS {
                let limit = Diagnostic::new(Code::OutputSize, "more than 10,000,000 paths would be printed");
                return Err(limit.help("ask for fewer; `--nth K` goes straight to any path of the list"));
            }
            Ok(visit(path).is_continue() && found < wanted)
        };

        self.attempt(|runner| {
            runner.with_case(input.0, case, |puzzle| {
                if wanted == 0 { Ok(()) } else { select(puzzle, selection, runner.solver, &mut visit) }
            })
        })?;
        if found == 0 && wanted > 0 {
            self.note("There is no path; `ways explain` says why.");
        }
        Ok(())
    }

    /// Judges the path over these cells, as in `(1,1) (1,2)`, in one case of the input, counted from 1. With walkers
    /// it takes a path for each, with `|` or a line break between them.
    ///
    /// # Errors
    /// A mistake in the input or in how the path is written, a case that is not there, or a limit.
    pub fn why(&self, input: Input<'_>, case: u64, path: &str) -> Result<Verdict, Error> {
        let verdict = self.attempt(|runner| {
            runner.with_case(input.0, case, |puzzle| {
                let given = family::parse_paths("--why", path, puzzle)?;
                match &puzzle.walkers {
                    Some(walkers) => family::why(puzzle, walkers, &given, runner.solver),
                    None => paths::why(puzzle, &given[0], runner.solver),
                }
            })
        })?;
        Ok(match verdict {
            paths::Verdict::Counts => Verdict { counts: true, moves: None, rule: None },
            paths::Verdict::Breaks(moves, rule) => {
                Verdict { counts: false, moves: Some(moves), rule: Some(self.report(rule)) }
            }
        })
    }
}

/// Gives the selected paths or families to `visit`, while that returns `true`.
fn select(
    puzzle: &Puzzle,
    selection: &Selection,
    solver: Solver<'_>,
    visit: &mut dyn FnMut(Path<'_>) -> Fallible<bool>,
) -> Fallible<()> {
    let mut visit = |cells: &[&[i64]]| {
        let family = puzzle.walkers.as_ref().map(|_| family::split(cells));
        visit(match &family {
            Some((cells, lengths)) => Path { cells, lengths: Some(lengths) },
            None => Path { cells, lengths: None },
        })
    };
    if puzzle.walkers.as_ref().is_some_and(|walkers| walkers.routes.is_empty()) {
        // There is one family, and it has no cells.
        return match selection {
            Selection::Nth(Rank(rank)) if !rank.is_one() => {
                Err(Diagnostic::new(Code::Usage, format!("there is only 1 family, so none is number {rank}")))
            }
            Selection::Sample { .. } => {
                while visit(&[])? {}
                Ok(())
            }
            _ => visit(&[]).map(drop),
        };
    }

    match selection {
        Selection::First(_) => paths::list(puzzle, solver, &mut visit),
        Selection::Nth(Rank(rank)) => paths::nth(puzzle, rank, solver, &mut visit),
        Selection::Sample { seed, .. } => paths::sample(puzzle, *seed, solver, &mut visit),
    }
}
