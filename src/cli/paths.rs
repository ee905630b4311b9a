//! `ways paths`

use std::hash::{BuildHasher, RandomState};

use dashu_int::UBig;
use serde_json::json;

use super::one_case::OneCase;
use super::{Console, Outcome};
use crate::api::Session;
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::tools::paths::{self, Verdict, parse_path, show_path};

const DEFAULT_LIMIT: u64 = 20;
const MAX_LINES: u64 = 10_000_000;

const EXAMPLES: &str = "\
Examples:
  ways paths puzzle.ways input.txt                    the first 20 paths
  ways paths @A000108 --nth 1000                      one path, by its place in that list
  ways paths @A000108 --sample 5 --seed 1             five paths, drawn exactly uniformly
  ways paths puzzle.ways --why \"(1,1) (1,2) (2,2)\"    whether it counts, or the first rule it breaks";

/// List the paths, take one by its place, draw some at random, or check one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("mode"))]
pub(super) struct Paths {
    #[command(flatten)]
    case: OneCase,
    /// List this many paths at most [default: 20]
    #[arg(long, value_name = "N", group = "mode")]
    limit: Option<u64>,
    /// Print the Kth path of the list, from 1
    #[arg(long, value_name = "K", group = "mode", value_parser = place)]
    nth: Option<UBig>,
    /// Draw this many paths independently, uniformly or by their weights
    #[arg(long, value_name = "N", group = "mode")]
    sample: Option<u64>,
    /// The same seed draws the same paths
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    /// Say whether the path over these cells counts, or which rule it breaks first
    #[arg(long, value_name = "CELLS", group = "mode", allow_hyphen_values = true)]
    why: Option<String>,
}

/// Digits, or `1e100` or `10^100`.
fn place(text: &str) -> Result<UBig, &'static str> {
    let number = |digits: &str| digits.replace('_', "").parse::<UBig>().ok();
    let power = |base: UBig, exponent: &str| Some(base.pow(exponent.parse::<u16>().ok()?.into()));
    let value = match (text.split_once('e'), text.split_once('^')) {
        (Some((digits, exponent)), _) => number(digits).zip(power(10_u8.into(), exponent)).map(|(a, b)| a * b),
        (_, Some((base, exponent))) if base.len() < 20 => number(base).and_then(|base| power(base, exponent)),
        _ => number(text),
    };
    value.filter(|value| !value.is_zero()).ok_or("expected a whole number from 1 on, as in `5` or `1e30`")
}

impl Paths {
    pub fn execute(self, console: &'static Console) -> Outcome {
        self.case.with_puzzle(console, |puzzle, session| match &self.why {
            Some(path) => judge(path, puzzle, session, console),
            None => self.print(puzzle, session, console),
        })
    }

    fn print(&self, puzzle: &Puzzle, session: &Session, console: &'static Console) -> Fallible<Outcome> {
        let (wanted, mut found, mut outcome) = (self.sample.or(self.limit), 0, Ok(()));
        let mut write = |cells: &[&[i64]]| {
            found += 1;
            if wanted.is_none() && found > DEFAULT_LIMIT {
                outcome = console.flush();
                console.note("There are more paths; `--limit N` lists N of them.");
                return Ok(false);
            }
            if found > MAX_LINES {
                let limit = Diagnostic::new(Code::OutputSize, "more than 10,000,000 paths would be printed");
                return Err(limit.help("ask for fewer; `--nth K` goes straight to any path of the list"));
            }
            outcome = if console.options.json {
                let cells: Vec<Vec<_>> = cells.iter().map(|cell| cell.iter().map(i64::to_string).collect()).collect();
                console.object(&json!({"cells": cells}))
            } else {
                console.line(show_path(cells.iter().copied()))
            };
            // The next path may take long, and the first ones are waited for.
            if outcome.is_ok() && found <= DEFAULT_LIMIT {
                outcome = console.flush();
            }
            Ok(outcome.is_ok() && wanted != Some(found))
        };
        match (&self.nth, self.sample) {
            _ if wanted == Some(0) => return Ok(Ok(())),
            (Some(place), _) => paths::nth(puzzle, place, session.solver(), &mut write)?,
            (_, Some(_)) => {
                let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
                paths::sample(puzzle, seed, session.solver(), &mut write)?;
            }
            _ => paths::list(puzzle, session.solver(), &mut write)?,
        }
        if found == 0 {
            console.note("There is no path; `ways explain` says why.");
        }
        Ok(outcome)
    }
}

fn judge(path: &str, puzzle: &Puzzle, session: &Session, console: &'static Console) -> Fallible<Outcome> {
    let path = parse_path("--why", path, puzzle.grid.axes.len())?;
    Ok(match paths::why(puzzle, &path, session.solver())? {
        Verdict::Counts => console.line("This path counts.").and(console.object(&json!({"counts": true}))),
        Verdict::Breaks(moves, rule) => {
            let rule = session.report(rule);
            let shown = rule.render(console.options.colors(std::io::stdout()));
            let object = json!({"counts": false, "moves": moves, "rule": rule.to_json()});
            console.text(format_args!("This path does not count.\n\n{shown}")).and(console.object(&object))
        }
    })
}
