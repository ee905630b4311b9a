//! Answers one spec in many ways, and compares each outcome with the oracle's.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ways::{Answer, ENGINES, Error, Spec};

use super::draft::{Draft, Written};
use super::setup::{Form, Oracle, Rewrites, Runs, Setup};
use crate::coverage::{is_refusal, shows_paths};
use crate::enumeration::{self, HORIZON, INFINITE, OVERFLOW};
use crate::support::HANG;

/// The moves that enumeration may make for one spec.
const ENUMERATED_MOVES: usize = 4_000;

const FORMS: [Form; 5] = [Form::Dsl, Form::Toml, Form::Reading, Form::Shuffled, Form::Exact];

/// One spec under test.
pub struct Trial {
    pub draft: Draft,
    pub oracle: Oracle,
    pub seed: u64,
    pub timeout: Duration,
    /// Each of [`FORMS`], parsed when it is first needed.
    parsed: [OnceCell<Result<Spec, Error>>; FORMS.len()],
}

/// What the oracle says of a spec.
#[derive(Debug)]
pub struct Truth {
    /// The printed lines, unless an error is due.
    pub answer: Option<String>,
    /// The codes of the errors that a run may give. There can be an answer too, where an engine may skip an error.
    pub errors: Vec<String>,
    pub has_paths: bool,
    /// Whether enumeration found that infinitely many paths count.
    is_endless: bool,
    /// The rewrites that the oracle relied on, and so cannot vouch for.
    trusted: Vec<&'static str>,
}

pub enum Outcome {
    /// The printed lines, and the answer that they came from.
    Printed(String, Answer),
    Failed(Error),
    Panicked,
}

/// A run that disagrees with the oracle.
pub struct Failure {
    pub setup: Setup,
    pub outcome: Outcome,
    written: Written,
    expected: String,
}

type Events = BTreeSet<&'static str>;

impl Trial {
    pub fn new(draft: Draft, oracle: Oracle, seed: u64) -> Self {
        Self { draft, oracle, seed, timeout: HANG, parsed: Default::default() }
    }

    /// The same trial of another spec.
    pub fn with(&self, draft: Draft) -> Self {
        Self { timeout: self.timeout, ..Self::new(draft, self.oracle, self.seed) }
    }

    /// A draft with a mistake would get the same report from every engine, and so test none.
    pub fn assert_is_a_spec(&self) {
        if let Err(error) = self.spec(Form::Dsl, &self.draft.dsl()) {
            panic!("{}{error}", self.draft.text());
        }
    }

    /// `None` if the spec is too large for the oracle.
    pub fn truth(&self) -> Option<Truth> {
        match self.oracle {
            Oracle::Enumeration => enumeration::expect(&self.draft.text(), ENUMERATED_MOVES).map(|expected| Truth {
                answer: expected.answer,
                errors: expected.errors.iter().map(|code| code.to_string()).collect(),
                has_paths: expected.has_paths,
                is_endless: expected.is_endless,
                trusted: Vec::new(),
            }),
            Oracle::Product(setups) => setups.iter().find_map(|&setup| self.truth_by(setup)),
        }
    }

    fn truth_by(&self, setup: Setup) -> Option<Truth> {
        let outcome = self.attempt(setup)?;
        let error = match &outcome {
            Outcome::Printed(printed, answer) => {
                let has_paths = shows_paths(printed) || self.has_paths(setup);
                let trusted = answer.rewrites().to_vec();
                return Some(Truth {
                    answer: Some(printed.clone()),
                    errors: Vec::new(),
                    has_paths,
                    is_endless: false,
                    trusted,
                });
            }
            Outcome::Failed(error) if outcome.code() != Some("ways::timeout") => error,
            _ => panic!("the oracle {setup:?} gives {outcome} for\n{}", self.draft.text()),
        };

        // Without its rewrites, a run may meet an error on a hopeless path that the planner would have dropped.
        let code = error.reports()[0].code();
        let is_due = code == INFINITE || setup.rewrites == Rewrites::All && !error.is_limit();
        is_due.then(|| Truth {
            answer: None,
            errors: vec![code.into()],
            has_paths: true,
            is_endless: false,
            trusted: Vec::new(),
        })
    }

    /// A count of 0 does not tell, since it may be a multiple of the modulus.
    fn has_paths(&self, setup: Setup) -> bool {
        let outcome = self.with(self.draft.printing("exists")).attempt(setup);
        matches!(outcome, Some(Outcome::Printed(printed, _)) if printed == "true")
    }

    /// Checks each of the runs, and gives the events that floors count. Where the spec has paths, these are:
    ///
    /// - each engine or kernel that answered, and each rewrite that applied and that the oracle did without;
    /// - `TOML`, `exact`, `rewrite left out` and `no rewrite` for an answer in that way;
    /// - `endless` for an answer about infinitely many paths, and `beyond 64 bits` for one that rests on such integers;
    /// - `error` for an error that was due and was given, and `overflow` for that error in place of a true answer.
    pub fn compare(&self, runs: Runs, truth: &Truth) -> Result<Events, Box<Failure>> {
        let mut events = Events::new();
        let mut check = |setup: Setup| -> Result<Option<Outcome>, Box<Failure>> {
            let Some(outcome) = self.attempt(setup) else { return Ok(None) };
            let outcome = self.judge(setup, outcome, truth)?;
            events.extend(outcome.events(setup, truth));
            Ok(Some(outcome))
        };

        if let Runs::Only(setups) = runs {
            let (threads, portable) = (1 + self.seed as usize % 3, self.seed.is_multiple_of(4));
            for &setup in setups {
                check(if setup.threads == 1 { Setup { threads, portable, ..setup } } else { setup })?;
            }
            return Ok(events);
        }

        let (forms, engines) = match runs {
            Runs::EachLeftOut => (&FORMS[..1], &["graph"][..]),
            _ => (&FORMS[..], ENGINES),
        };
        for &form in forms {
            check(Setup { form, threads: 2, ..Setup::CHOSEN })?;
        }
        for &engine in engines {
            if let Some(outcome) = check(Setup::on(engine))? {
                for setup in self.variations(engine, &outcome) {
                    check(setup)?;
                }
            }
        }
        Ok(events)
    }

    /// The further runs of an engine, given the outcome of its first.
    fn variations(&self, engine: &'static str, first: &Outcome) -> Vec<Setup> {
        let (forced, mut setups) = (Setup::on(engine), Vec::new());
        if engine != "graph" && !first.code().is_some_and(is_refusal) {
            setups.push(Setup { threads: 3, ..forced });
            setups.push(Setup { portable: true, threads: 2, form: Form::Reading, ..forced });
        }

        if engine == "sweep" && !first.code().is_some_and(is_refusal) {
            // On a small puzzle the sweep would never choose these for itself.
            setups.extend(["cells", "states"].map(Setup::on_kernel));
        }

        if let Oracle::Enumeration = self.oracle {
            // Without a rewrite the states may be endless, so these runs get little memory.
            let confined = forced.within(1);
            setups.extend((engine == "graph").then_some(confined.with_only(&[])));
            if let Outcome::Printed(_, answer) = first {
                // Only `clip` ends a walk towards a horizon, which can otherwise go on for ever in constant memory.
                let is_needed = |rewrite: &str| rewrite == "clip" && self.draft.text().contains(HORIZON);
                let optional = answer.rewrites().iter().filter(|rewrite| !is_needed(rewrite));
                setups.extend(optional.map(|rewrite| confined.without(rewrite)));
            }
        }
        setups
    }

    /// The one comparison: gives the outcome back if the oracle allows it.
    pub fn judge(&self, setup: Setup, outcome: Outcome, truth: &Truth) -> Result<Outcome, Box<Failure>> {
        let is_hampered = setup.rewrites != Rewrites::All;
        let is_right = match (&outcome, outcome.code()) {
            (Outcome::Printed(printed, _), _) => truth.answer.as_ref() == Some(printed),
            // A spec that has an answer gets it, unless an engine is forced or a rewrite is left out.
            (_, Some(code)) if is_refusal(code) => setup.engine.is_some() || is_hampered || !truth.errors.is_empty(),
            // Without its rewrites, a run may follow hopeless paths much farther than the oracle does.
            (_, Some(OVERFLOW)) if is_hampered => true,
            (_, code) => truth.errors.iter().any(|due| Some(due.as_str()) == code),
        };
        if is_right {
            return Ok(outcome);
        }

        let expected = truth.answer.iter().chain(&truth.errors).cloned().collect::<Vec<_>>().join(" or ");
        Err(Box::new(Failure { setup, outcome, written: self.written(setup.form).unwrap(), expected }))
    }

    /// `None` if the spec has no such form.
    pub fn attempt(&self, setup: Setup) -> Option<Outcome> {
        let written = self.written(setup.form)?;
        let options = setup.options().timeout(self.timeout);
        // Small specs would never reach what `graph` tries on many states.
        let options = if setup.engine == Some("graph") && self.seed % 2 == 1 { options.eager() } else { options };
        let run = || self.spec(setup.form, &written)?.run(&written.input, &options);
        Some(match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(answer)) => {
                let mut lines = answer.lines().to_vec();
                if setup.form == Form::Exact {
                    lines[0][0] = enumeration::reduced(&lines[0][0], self.draft.tail("mod")?)?;
                }
                let words = |line: &Vec<String>| line.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
                Outcome::Printed(lines.iter().map(words).collect::<Vec<_>>().join("\n"), answer)
            }
            Ok(Err(error)) => Outcome::Failed(error),
            Err(_) => Outcome::Panicked,
        })
    }

    fn spec(&self, form: Form, written: &Written) -> Result<Spec, Error> {
        self.parsed[form as usize].get_or_init(|| Spec::parse(written.name, &written.text)).clone()
    }

    fn written(&self, form: Form) -> Option<Written> {
        match form {
            Form::Dsl => Some(self.draft.dsl()),
            Form::Toml => self.draft.toml(),
            Form::Reading => Some(self.draft.reading()),
            Form::Shuffled => Some(self.draft.shuffled(self.seed).dsl()),
            Form::Exact => self.draft.exact(),
        }
    }
}

impl Outcome {
    /// The code of its error, if it is one.
    pub fn code(&self) -> Option<&str> {
        match self {
            Self::Failed(error) => Some(error.reports()[0].code()),
            _ => None,
        }
    }

    fn events(&self, setup: Setup, truth: &Truth) -> Vec<&'static str> {
        match self {
            Self::Printed(_, answer) if truth.has_paths => {
                let vouched = answer.rewrites().iter().filter(|rewrite| !truth.trusted.contains(rewrite));
                let ways = [
                    ("TOML", setup.form == Form::Toml),
                    ("exact", setup.form == Form::Exact),
                    ("rewrite left out", matches!(setup.rewrites, Rewrites::AllBut(_))),
                    ("no rewrite", setup.rewrites == Rewrites::Only(&[])),
                    ("endless", truth.is_endless),
                    ("beyond 64 bits", truth.errors.iter().any(|code| code == OVERFLOW)),
                ];
                let ways = ways.into_iter().filter_map(|(event, happened)| happened.then_some(event));
                answer.engines().iter().chain(vouched).copied().chain(setup.kernel).chain(ways).collect()
            }
            Self::Failed(error) if truth.answer.is_none() && !error.is_limit() => vec!["error"],
            Self::Failed(_) if self.code() == Some(OVERFLOW) && setup.rewrites == Rewrites::All => vec!["overflow"],
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Printed(printed, _) => write!(f, "{printed:?}"),
            Self::Failed(error) => error.fmt(f),
            Self::Panicked => "a panic".fmt(f),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { setup, outcome, written: Written { text, input, .. }, expected } = self;
        writeln!(f, "{setup:?}\n{text}input: {input:?}\nexpected: {expected:?}\n   given: {outcome}")
    }
}
