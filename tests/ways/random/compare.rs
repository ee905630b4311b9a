//! Answers one spec in every way, and compares each outcome with the reference.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use ways::{ENGINES, Options, REWRITES, Spec};

use super::draft::{Draft, Written};
use super::{BUDGET, setting};
use crate::enumeration::{self, Expected};

#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    Enumeration,
    /// The `graph` engine, without rewrites where that is feasible.
    Graph,
}

/// One way to answer a spec.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    form: Form,
    engine: Option<&'static str>,
    threads: usize,
    portable: bool,
    without: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Dsl,
    Toml,
    Reading,
    Shuffled,
    /// Without its `mod`; the count is reduced afterwards.
    Exact,
}

const USUAL: Way = Way { form: Form::Dsl, engine: None, threads: 1, portable: false, without: &[] };

#[derive(Clone, PartialEq)]
pub enum Outcome {
    Answer(String),
    Mistake(String),
    Limit(String),
    Panic,
}

pub struct Failure {
    pub way: Way,
    pub outcome: Outcome,
    written: Written,
    expected: String,
    report: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { way, written: Written { text, input, .. }, expected, report, .. } = self;
        let given = match &self.outcome {
            Outcome::Answer(text) | Outcome::Mistake(text) | Outcome::Limit(text) => text,
            Outcome::Panic => "a panic",
        };
        writeln!(f, "{way:?}\n{text}input: {input:?}\nexpected: {expected:?}\n   given: {given:?} {report}")
    }
}

pub struct Trial {
    pub draft: Draft,
    pub reference: Reference,
    pub seed: u64,
    /// Each `Form`, parsed when it is first needed.
    parsed: [OnceCell<Result<Spec, ways::Error>>; 5],
}

/// What a run gave, with its report and the rewrites that it used.
pub struct Attempt {
    pub outcome: Outcome,
    report: Option<ways::Error>,
    rewrites: Vec<String>,
}

impl Trial {
    pub fn new(draft: Draft, reference: Reference, seed: u64) -> Self {
        Self { draft, reference, seed, parsed: Default::default() }
    }

    pub fn with(&self, draft: Draft) -> Self {
        Self::new(draft, self.reference, self.seed)
    }

    /// The names of the engines that answered and of the rewrites that applied.
    pub fn run(&self, expected: &Expected) -> Result<BTreeSet<String>, Box<Failure>> {
        let mut events = BTreeSet::new();
        events.extend(expected.answer.is_none().then(|| "error due".to_owned()));
        let mut check = |way: Way| {
            let Some(attempt) = self.attempt(way) else { return Ok(None) };
            self.judge(way, &attempt, expected)?;
            if let Outcome::Limit(code) = &attempt.outcome {
                if code == "ways::timeout" && way.without.is_empty() {
                    println!(
                        "timed out, seed {}: {way:?}\n{}",
                        self.seed,
                        self.draft.without("layer").without("map").text()
                    );
                }
                return Ok(None);
            }
            events.extend(way.engine.map(str::to_owned));
            events.extend(attempt.rewrites.iter().map(|rewrite| format!("rewrite {rewrite}")));
            Ok::<_, Box<Failure>>(Some(attempt.rewrites))
        };
        let small = self.reference == Reference::Enumeration;
        let forms = [Form::Dsl, Form::Toml, Form::Reading, Form::Shuffled, Form::Exact];
        let mut variations = Vec::from(forms.map(|form| Way { form, threads: 2, ..USUAL }));
        variations.extend(small.then_some(Way { engine: Some("graph"), without: REWRITES, ..USUAL }));
        for &engine in ENGINES {
            let forced = Way { engine: Some(engine), ..USUAL };
            let Some(rewrites) = check(forced)? else { continue };
            if engine != "graph" {
                variations.push(Way { threads: 3, ..forced });
                variations.push(Way { portable: true, threads: 2, form: Form::Reading, ..forced });
            }
            let applied = REWRITES.chunks(1).filter(|rewrite| small && rewrites.iter().any(|used| used == rewrite[0]));
            variations.extend(applied.map(|without| Way { without, ..forced }));
        }
        variations.shuffle(&mut Pcg64::seed_from_u64(self.seed));
        for way in variations.into_iter().take(setting("WAYS_RANDOM_VARIATIONS", u64::MAX) as usize) {
            check(way)?;
        }
        Ok(events)
    }

    pub fn expected(&self) -> Option<Expected> {
        if self.reference == Reference::Enumeration {
            return enumeration::expect(&self.draft.text(), BUDGET);
        }
        [REWRITES, &[]].into_iter().find_map(|without| {
            let (answer, error) = match self.attempt(Way { engine: Some("graph"), without, ..USUAL })?.outcome {
                Outcome::Answer(answer) => (Some(answer), None),
                Outcome::Mistake(code) if code == enumeration::INFINITE => (None, Some(enumeration::INFINITE)),
                _ => return None,
            };
            let has_paths = answer.as_ref().is_none_or(|printed| printed.contains(|c| matches!(c, '1'..='9' | 't')));
            Some(Expected { answer, errors: error.into_iter().collect(), has_paths })
        })
    }

    pub fn judge(&self, way: Way, attempt: &Attempt, expected: &Expected) -> Result<(), Box<Failure>> {
        let is_right = match &attempt.outcome {
            Outcome::Answer(answer) => expected.answer.as_ref() == Some(answer),
            // Without its rewrites, a run may follow hopeless paths much farther than enumeration does.
            Outcome::Mistake(code) if code == "ways::overflow" && !way.without.is_empty() => true,
            Outcome::Mistake(code) => expected.errors.contains(code.as_str()),
            // A small spec that has an answer gets it, unless an engine is forced or the machine stalls.
            Outcome::Limit(code) => {
                let due = self.reference == Reference::Enumeration && expected.errors.is_empty();
                !due || way.engine.is_some() || code == "ways::timeout"
            }
            Outcome::Panic => false,
        };
        if is_right {
            return Ok(());
        }
        let (outcome, report) =
            (attempt.outcome.clone(), attempt.report.as_ref().map_or(String::new(), ToString::to_string));
        let written = self.written(way.form).unwrap();
        Err(Box::new(Failure { way, outcome, report, written, expected: expected.to_string() }))
    }

    fn written(&self, form: Form) -> Option<Written> {
        let draft = &self.draft;
        match form {
            Form::Dsl => Some(draft.dsl()),
            Form::Toml => draft.toml(),
            Form::Reading => Some(draft.reading()),
            Form::Shuffled => Some(draft.shuffled(self.seed).dsl()),
            Form::Exact => {
                let only_counts = ["print", "minimize", "maximize"].iter().all(|word| draft.tail(word).is_none());
                draft.tail("mod").filter(|_| only_counts).map(|_| draft.without("mod").dsl())
            }
        }
    }

    /// `None` if the spec has no such form.
    pub fn attempt(&self, way: Way) -> Option<Attempt> {
        let written = self.written(way.form)?;
        // Without its rewrites a spec may have endless states, so that run is cut short.
        let (mebibytes, milliseconds) = match self.reference {
            _ if way.without.is_empty() => (64, 5_000),
            Reference::Enumeration => (1, 40),
            Reference::Graph => (8, 300),
        };
        let mut options = Options::new()
            .threads(way.threads)
            .timeout(Duration::from_millis(milliseconds))
            .max_memory(mebibytes << 20);
        options = way.without.iter().fold(options, |options, rewrite| options.without_rewrite(rewrite));
        options = way.engine.iter().fold(options, |options, engine| options.engine(engine));
        options = if way.portable { options.portable() } else { options };
        let parse = || Spec::parse(written.name, &written.text);
        let run = || self.parsed[way.form as usize].get_or_init(parse).clone()?.run(&written.input, &options);
        let (outcome, report, rewrites) = match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(answer)) => {
                let mut printed = answer.lines().iter().map(|line| line.join(" ")).collect::<Vec<_>>().join("\n");
                if way.form == Form::Exact {
                    printed = enumeration::reduced(&printed, self.draft.tail("mod")?)?;
                }
                (Outcome::Answer(printed), None, answer.rewrites().iter().map(|name| name.to_string()).collect())
            }
            Ok(Err(error)) => {
                let code = error.reports()[0].code().to_string();
                (if error.is_limit() { Outcome::Limit(code) } else { Outcome::Mistake(code) }, Some(error), Vec::new())
            }
            Err(_) => (Outcome::Panic, None, Vec::new()),
        };
        Some(Attempt { outcome, report, rewrites })
    }
}
