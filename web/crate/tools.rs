//! The answer and the tools. What they give is bounded, so that the page can always lay it out.

use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

use serde_json::{Value, json};
use ways::{Error, Selection, Size};

use crate::browser::emit;
use crate::work::Work;

/// The most bytes of an answer, and of all terms of a sequence.
const MOST_TEXT: usize = 100_000;
const MOST_LINES: usize = 1_000;
/// The most cells of a picture, and of all sample paths.
const MOST_CELLS: usize = 10_000;
const SAMPLES: u64 = 20;
const TIME_TO_GUESS: Duration = Duration::from_secs(4);

/// Counts what was sent, and says when it is enough.
#[derive(Default)]
struct Quota {
    bytes: usize,
    lines: usize,
    is_passed: bool,
}

impl Quota {
    /// Sends as much of the line as there is room for, with `…` where it is cut.
    fn send(&mut self, mut line: String) -> ControlFlow<()> {
        let room = if self.lines < MOST_LINES { MOST_TEXT - self.bytes } else { 0 };
        self.is_passed = line.len() > room || room == 0;
        if self.is_passed {
            line.truncate(line.floor_char_boundary(room));
            emit(&json!({"kind": "line", "text": line + "…"}));
            return ControlFlow::Break(());
        }
        (self.bytes, self.lines) = (self.bytes + line.len(), self.lines + 1);
        emit(&json!({"kind": "line", "text": line}));
        ControlFlow::Continue(())
    }
}

/// Sends each line as it is found.
pub fn run(work: &Work) -> Result<Value, Error> {
    let mut quota = Quota::default();
    work.open()?.print(work.input(), |items| quota.send(items.join(" ")))?;
    Ok(json!({"isCut": quota.is_passed}))
}

/// Sends each term as it is found.
pub fn sequence(work: &Work, name: &str, values: RangeInclusive<i64>) -> Result<Value, Error> {
    let mut quota = Quota::default();
    work.open()?.sequence(name, values, work.input(), |term| quota.send(term.lines().concat().join(" ")))?;
    Ok(json!({"isCut": quota.is_passed}))
}

/// Runs the example that starts on this line. It fails if the answer differs. The tests of the module ask for it.
pub fn test(work: &Work, line: usize) -> Result<Value, Error> {
    let session = work.open()?;
    let example = session.spec().examples().into_iter().find(|example| example.line() == line);
    let example = example.ok_or_else(|| Error::usage(format!("no example starts on line {line}")))?;
    let trial = session.spec().test_example(&example, &work.limits());
    trial.failure().map_or(Ok(true.into()), |failure| Err(failure.clone()))
}

pub fn guess(work: &Work, name: &str, first: i64) -> Result<Value, Error> {
    let session = work.open_within(work.limits().timeout(TIME_TO_GUESS))?;
    Ok(session.guess(name, first..=i64::MAX, work.input())?.to_string().into())
}

pub fn generate(work: &Work, seed: u64) -> Result<Value, Error> {
    let input = work.open()?.generate(Size::Small, seed)?.to_string();
    if input.len() > MOST_TEXT {
        return Err(Error::usage("even a small input for this spec is too long for the page").help("use `ways gen`"));
    }
    Ok(input.into())
}

pub fn explain(work: &Work) -> Result<Value, Error> {
    let input = (!work.input.trim().is_empty()).then(|| work.input());
    Ok(work.open()?.explain(input)?.to_string().into())
}

pub fn show(work: &Work, case: u64) -> Result<Value, Error> {
    let picture = work.open()?.show(work.input(), case, None)?;
    if picture.cells() > MOST_CELLS {
        let message = "this grid is too large to draw in the page: the limit is 10,000 cells";
        return Err(Error::usage(message).help("draw a smaller case, or use `ways show --svg`"));
    }
    Ok(picture.to_interactive_svg().into())
}

/// Each sample is a path for each walker, as under `--json`.
pub fn sample(work: &Work, case: u64, seed: u64) -> Result<Value, Error> {
    let (mut samples, mut cells) = (Vec::new(), 0);
    work.open()?.paths(work.input(), case, &Selection::Sample { count: SAMPLES, seed }, |sample| {
        cells += sample.cells().len();
        if cells > MOST_CELLS {
            return ControlFlow::Break(());
        }
        samples.push(json!(sample.walkers().unwrap_or_else(|| vec![sample])));
        ControlFlow::Continue(())
    })?;
    if samples.is_empty() && cells > 0 {
        let message = "this path is too long to draw in the page: the limit is 10,000 cells";
        return Err(Error::usage(message).help("use `ways paths --sample 1`"));
    }
    Ok(samples.into())
}
