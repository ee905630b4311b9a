//! How the results of the prints would be found, as `ways explain` tells it. Nothing is walked.

use serde::Serialize;

use super::best_list::before_its_list;
use super::distinct::key_with;
use super::needs::{self, Need};
use super::objective_cases::split;
use super::spelling::{Spelling, spelled_list};
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::Fallible;
use crate::expr::{Expr, Outcome};
use crate::host::Budget;
use crate::plan::Question;

/// A question whose plan stands for some results.
pub(crate) struct Outline {
    /// The puzzle, less a list of its objective that no state holds.
    pub puzzle: Puzzle,
    pub question: Question,
    /// Whether the question has a count only because other results walk the same states.
    pub borrows_the_count: bool,
    /// How each result is found that the tally does not hold.
    pub methods: Vec<Method>,
}

impl Outline {
    /// Whether a result needs the whole graph of states, whichever engine would count the paths.
    pub fn needs_graph(&self) -> bool {
        self.methods.contains(&COVERED)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Method {
    /// The result, as a spec writes it.
    pub name: &'static str,
    pub text: &'static str,
}

const BEST_LIST: Method = Method {
    name: "best",
    text: "no state holds the objective's list: it is found element by element along the best paths of this plan, and \
           then becomes a rule",
};
const BEST_CASE: Method = Method {
    name: "best",
    text: "each value that the objective picks among is a puzzle of its own, and this is the largest of them",
};
const FIRST: Method = Method {
    name: "first",
    text: "the first path through these states is found, and followed once more for its value",
};
const THROUGH: Method = Method {
    name: "through",
    text: "one pass forward and one backward over these states serve every cell; a few cells are each taken as mandatory",
};
const COVERED: Method =
    Method { name: "covered", text: "one pass forward and one backward find the states that lie on a path" };
const INFINITE: Method = Method { name: "infinite", text: "a loop is looked for on the paths that count" };
const DISTINCT_LISTS: Method = Method {
    name: "distinct",
    text: "no state holds the list: the walk is made deterministic, so that each list has one path, and those are counted",
};
const DISTINCT_VALUES: Method =
    Method { name: "distinct", text: "the value is taken as a key, and the keys are counted" };

/// One outline for each nesting of keys, and one more for each `distinct` whose value the states must tell.
pub(crate) fn outlines(puzzle: &Puzzle, budget: &Budget) -> Fallible<Vec<Outline>> {
    let (needs, nestings) = needs::gather(puzzle);
    let mut outlines = Vec::new();
    for nesting in nestings {
        let key = nesting.last().map(|key| &puzzle.rules.keys[*key]);
        outlines.extend(of_one_key(puzzle, key, &needs[&nesting], budget)?);
    }
    let precision = needs::first_precision(puzzle, &needs);
    outlines.iter_mut().for_each(|outline| outline.question.precision = precision);
    Ok(outlines)
}

fn of_one_key(puzzle: &Puzzle, key: Option<&Expr>, need: &Need, budget: &Budget) -> Fallible<Vec<Outline>> {
    let is_ranked = need.question(puzzle, key).ranked;
    let before = if is_ranked { before_its_list(puzzle, budget)? } else { None };
    let mut methods = Vec::from_iter(before.is_some().then_some(BEST_LIST));
    let cases = if is_ranked && key.is_none() && before.is_none() { split(puzzle, budget)? } else { None };
    methods.extend(cases.is_some().then_some(BEST_CASE));
    let before = before.or(cases.map(|mut cases| cases.swap_remove(0)));
    let (puzzle, mut keyed) = (before.as_ref().unwrap_or(puzzle), Vec::new());

    for outcome in &need.outcomes {
        let method = match *outcome {
            Outcome::Count | Outcome::Total(_) | Outcome::Exists | Outcome::Best => continue,
            Outcome::First(_) => FIRST,
            Outcome::Through => THROUGH,
            Outcome::Covered => COVERED,
            Outcome::Infinite => INFINITE,
            Outcome::Distinct(observed) => {
                let value = &puzzle.rules.observed[observed];
                let list = spelled_list(value, puzzle);
                if list.map(|list| Spelling::new(puzzle, key, &list, budget)).transpose()?.flatten().is_none() {
                    keyed.push(Question {
                        key: Some(key_with(key, value.clone())),
                        ranked: true,
                        ..Question::exists()
                    });
                    continue;
                }
                DISTINCT_LISTS
            }
        };
        methods.extend((!methods.contains(&method)).then_some(method));
    }

    let mut tallied = need.tallied();
    let is_needed = keyed.is_empty() || !tallied.outcomes.is_empty() || !methods.is_empty();
    let borrows_the_count =
        methods.iter().any(|method| *method != BEST_CASE) && tallied.outcomes.insert(Outcome::Count);
    let outline =
        |question, borrows_the_count, methods| Outline { puzzle: puzzle.clone(), question, borrows_the_count, methods };
    let shared = is_needed.then(|| outline(tallied.question(puzzle, key), borrows_the_count, methods));
    Ok(shared
        .into_iter()
        .chain(keyed.into_iter().map(|question| outline(question, false, vec![DISTINCT_VALUES])))
        .collect())
}
