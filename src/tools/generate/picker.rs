//! Picks, among random inputs, those whose answers differ: noise nearly always gives one and the same answer.
//!
//! Every search is bounded by work, so that a seed picks the same input on any machine.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::condition::{Condition, unmet};
use super::random_values::stream;
use super::{Extent, Recipe, TestInput, fingerprint, generate};
use crate::bind::Input;
use crate::check::model::Model;
use crate::diagnostic::{Class, Code, Fallible};
use crate::host::{Budget, SECOND};
use crate::plan::Question;
use crate::solve::{Runner, Solver, Used, as_text};

/// How many inputs are compared to pick one.
const CANDIDATES: u64 = 48;
/// How many are drawn in search of one that meets a condition.
const MOST_DRAWS: u64 = 4000;
/// After this many of those in a row have missed it, sizes may be one more, up to a limit.
const MISSES_TO_GROW: u64 = 128;
const MOST_NEEDED_REACH: i64 = 40;
/// A lone input is picked among this many with different answers.
const KINDS: usize = 6;
/// The size at which a style is tried before it is used for a large input.
const TRIAL_REACH: i64 = 9;
/// No longer input, in bytes, is searched for a path unless its answer is needed.
const LONGEST_TRIED: usize = 32 << 10;
/// The memory for one answer. It is fixed, because the choice of an engine, and so the work, depends on it.
const ANSWER_MEMORY: u64 = 2 << 30;

/// The work that goes into picking one input.
struct Effort {
    /// For each answer.
    answer: u64,
    /// For finding a first input that will do, and then for finding a better one.
    first: u64,
    better: u64,
}

const SMALL: Effort = Effort { answer: 2 * SECOND, first: 20 * SECOND, better: SECOND / 2 };
const LARGE: Effort = Effort { answer: 20 * SECOND, first: 60 * SECOND, better: 2 * SECOND };

fn effort(extent: Extent) -> Effort {
    if extent.reach().is_some() { SMALL } else { LARGE }
}

/// An input that was not picked before, and what the spec prints for it.
pub(crate) struct Pick {
    pub input: TestInput,
    pub answer: Fallible<String>,
}

/// What speaks against a candidate, the gravest first.
#[derive(Default, PartialEq, PartialOrd)]
struct Flaws {
    has_no_answer: bool,
    passes_64_bits: bool,
    /// How often its kind of answer has been picked.
    repeats: usize,
}

pub(crate) struct Picker<'a> {
    pub runner: Runner<'a>,
    condition: Option<&'a Condition>,
    /// The fingerprints of the inputs picked so far.
    inputs: FxHashSet<u64>,
    /// How often each kind of answer was picked.
    kinds: BTreeMap<String, usize>,
    /// The reach that the condition has been found to need.
    least_reach: Cell<i64>,
}

/// Takes a candidate and the budget for judging it, and says whether the search is over.
type Judge<'a> = &'a mut dyn FnMut(TestInput, &Budget) -> bool;

impl<'a> Picker<'a> {
    pub fn new(runner: Runner<'a>, condition: Option<&'a Condition>) -> Self {
        Self { runner, condition, inputs: FxHashSet::default(), kinds: BTreeMap::new(), least_reach: Cell::new(0) }
    }

    /// The spec whose `read`s and `assume`s the inputs meet.
    pub fn model(&self) -> &'a Model {
        self.condition.map_or(self.runner.model, |condition| &condition.model)
    }

    /// Keeps an input from being picked, and says whether it is a new one.
    pub fn exclude(&mut self, input: &str) -> bool {
        self.inputs.insert(fingerprint(input))
    }

    /// A lone small input. Successive seeds take turns among the answers that can be found.
    pub fn small(&self, seed: u64) -> Fallible<TestInput> {
        let (mut by_kind, mut unanswered) = (BTreeMap::new(), None);
        let extent = Extent::Reach(stream(seed, 0).random_range(3..=7));
        self.search(extent, None, seed, CANDIDATES, &mut |input, budget| match (!input.text.is_empty())
            .then(|| self.answer(&input.text, extent, budget))
        {
            Some(Ok(answer)) => {
                by_kind.entry(kind_of(&answer)).or_insert(input);
                by_kind.len() == KINDS
            }
            refused => {
                unanswered.get_or_insert(input);
                refused.is_none_or(|refusal| is_costly(&refusal))
            }
        })?;
        let turn = seed % by_kind.len().max(1) as u64;
        Ok(by_kind.into_values().nth(turn as usize).or(unanswered).unwrap_or_default())
    }

    /// A lone input that is as large as the spec allows, and has a path if that is cheap to arrange.
    pub fn largest(&self, seed: u64) -> Fallible<TestInput> {
        let mut best = None;
        self.search(Extent::LARGEST, None, seed, CANDIDATES, &mut |input, budget| {
            let is_enough = self.condition.is_some() || self.has_paths(&input.text, budget) != Some(false);
            if is_enough || best.is_none() {
                best = Some(input);
            }
            is_enough
        })?;
        Ok(best.unwrap_or_default())
    }

    /// The one of a few candidates whose answer has been the rarest so far; none if all were picked before.
    pub fn fresh(&mut self, extent: Extent, thin: Option<u64>, seed: u64, candidates: u64) -> Fallible<Option<Pick>> {
        let rarest = self.kinds.values().min().filter(|_| self.kinds.len() > 1);
        let repeats = rarest.map_or(0, |rarest| *rarest).max(self.inputs.len() / 16);
        let rare_enough = Flaws { repeats, ..Flaws::default() };

        let mut best = None;
        self.search(extent, thin, seed, candidates, &mut |input, budget| {
            if self.inputs.contains(&fingerprint(&input.text)) {
                return false;
            }
            let answer = self.answer(&input.text, extent, budget);
            let flaws = match &answer {
                Ok(answer) => Flaws {
                    has_no_answer: false,
                    passes_64_bits: passes_64_bits(answer),
                    repeats: self.kinds.get(&kind_of(answer)).map_or(0, |it| *it),
                },
                Err(_) => Flaws { has_no_answer: true, ..Flaws::default() },
            };
            let is_over = flaws <= rare_enough || is_costly(&answer);
            if best.as_ref().is_none_or(|(least, _)| flaws < *least) {
                best = Some((flaws, Pick { input, answer }));
            }
            is_over
        })?;

        let Some((_, pick)) = best else { return Ok(None) };
        self.exclude(&pick.input.text);
        if let Ok(answer) = &pick.answer {
            *self.kinds.entry(kind_of(answer)).or_default() += 1;
        }
        Ok(Some(pick))
    }

    /// The answer to an input from elsewhere, if it meets the condition and the spec answers it with the work of `extent`.
    pub fn answer_if_wanted(&self, input: &str, extent: Extent, budget: &Budget) -> Option<String> {
        self.is_wanted(input, extent, budget).ok()?.then(|| self.answer(input, extent, budget).ok())?
    }

    /// Gives `judge` at least one input that meets the condition, and at most `candidates`.
    fn search(&self, extent: Extent, thin: Option<u64>, seed: u64, candidates: u64, judge: Judge) -> Fallible<()> {
        let (whole, effort) = (self.runner.solver.budget, effort(extent));
        let (first, better) = (whole.portion(effort.first, u64::MAX), whole.portion(effort.better, u64::MAX));
        let style = if extent.reach().is_some() { 0 } else { self.promising_style(seed) };

        let mut judged = 0;
        for draw in 0..MOST_DRAWS {
            let budget = if judged == 0 { &first } else { &better };
            let seed = nth_seed(seed, draw);
            let recipe = match extent {
                Extent::Reach(reach) => {
                    // A condition that small inputs keep missing may need more room.
                    let reach = reach.max(self.least_reach.get());
                    if judged == 0 && draw % MISSES_TO_GROW == MISSES_TO_GROW - 1 {
                        self.least_reach.set(MOST_NEEDED_REACH.min(reach + 1));
                    }
                    let (extent, mut rng) = (Extent::Reach(reach), stream(seed, 1));
                    Recipe { extent, thin: rng.random_ratio(1, 5).then(|| rng.random()), style: seed, seed }
                }
                Extent::Percent(_) => Recipe { extent, thin, style: style.wrapping_add(draw / 2), seed },
            };

            let drawn = generate(self.model(), recipe, budget)
                .and_then(|input| Ok(self.is_wanted(&input.text, extent, budget)?.then_some(input)));
            let is_over = match drawn {
                Ok(None) => false,
                Ok(Some(input)) => {
                    judged += 1;
                    judge(input, budget) || judged == candidates
                }
                Err(_) if judged > 0 => true,
                Err(mistake) => match self.condition {
                    Some(condition) if mistake.code == Code::Timeout || condition.is_blamed_by(&mistake) => true,
                    _ => return Err(mistake),
                },
            };

            // A timeout must end the command, and never settle for another input.
            whole.check_interruption()?;
            if is_over {
                break;
            }
        }
        if judged == 0 { Err(unmet()) } else { Ok(()) }
    }

    /// A style of drawing that gives paths on several inputs of a middling size.
    fn promising_style(&self, seed: u64) -> u64 {
        const TRIALS: u64 = 4;
        let budget = &self.runner.solver.budget.portion(LARGE.better, u64::MAX);
        let mut best = (0, nth_seed(seed, 0));
        'styles: for style in (0..CANDIDATES).map(|candidate| nth_seed(seed, candidate)) {
            for trial in 1..=TRIALS {
                let (extent, seed) = (Extent::Reach(TRIAL_REACH), nth_seed(style, trial));
                let input = generate(self.model(), Recipe { extent, thin: None, style, seed }, budget);
                match input.ok().and_then(|input| self.has_paths(&input.text, budget)) {
                    Some(true) if trial > best.0 => best = (trial, style),
                    Some(true) => {}
                    Some(false) => continue 'styles,
                    None => break 'styles,
                }
            }
            break;
        }
        best.1
    }

    fn is_wanted(&self, input: &str, extent: Extent, budget: &Budget) -> Fallible<bool> {
        let budget = &budget.portion(effort(extent).answer, ANSWER_MEMORY);
        self.condition.map_or(Ok(true), |condition| condition.holds(input, Solver { budget, ..self.runner.solver }))
    }

    fn answer(&self, input: &str, extent: Extent, budget: &Budget) -> Fallible<String> {
        let budget = &budget.portion(effort(extent).answer, ANSWER_MEMORY);
        Ok(as_text(&self.quiet(budget).collect(Input::of_text("input", input))?.0.lines))
    }

    /// Whether some case has a path, and the spec fails on none. It is `None` where that is too costly to tell.
    fn has_paths(&self, input: &str, budget: &Budget) -> Option<bool> {
        if input.is_empty() || input.len() > LONGEST_TRIED {
            return None;
        }
        let (budget, mut found) = (&budget.portion(SECOND, 64 << 20), false);
        let searched = self.quiet(budget).each_case(Input::of_text("input", input), &mut |puzzle| {
            found |= !Solver::new(budget).tally(puzzle, &Question::exists(), &mut Used::default())?.groups.is_empty();
            Ok(true)
        });
        (!is_costly(&searched)).then_some(found && searched.is_ok())
    }

    fn quiet<'b>(&'b self, budget: &'b Budget) -> Runner<'b> {
        Runner { solver: Solver { budget, ..self.runner.solver }, warn: &drop, ..self.runner }
    }
}

/// The seed for one of the many things that `seed` decides.
pub(crate) fn nth_seed(seed: u64, index: u64) -> u64 {
    stream(seed, index).random()
}

fn is_costly<T>(outcome: &Fallible<T>) -> bool {
    outcome.as_ref().is_err_and(|refusal| refusal.code.class() == Class::Limit)
}

/// Answers are of one kind if they are made of the same words, as `0 0` and `0 0 0` are.
fn kind_of(answer: &str) -> String {
    let words: BTreeSet<_> = answer.split_whitespace().take(1000).collect();
    words.into_iter().collect::<Vec<_>>().join(" ")
}

/// Judges promise that answers fit in 64 bits where the bounds alone do not, so inputs that keep to that come first.
fn passes_64_bits(answer: &str) -> bool {
    let is_integer = |word: &&str| word.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    answer.split_whitespace().filter(|word| word.len() > 18).filter(is_integer).any(|word| word.parse::<i64>().is_err())
}
