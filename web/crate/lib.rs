//! The core of `ways` for the playground. Each request is one JSON object, and so is each event that answers it.
//!
//! `page/protocol.ts` has the types of both.

mod browser;
mod editing;
mod offsets;
mod reports;
mod tools;
mod work;

use serde::Deserialize;
use serde_json::{Value, json};
use ways::{BuiltIn, Error};

use work::Work;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Task {
    Examples,
    Example { name: String },
    Analyze,
    Complete { offset: usize },
    Hover { offset: usize },
    Format,
    Run,
    Test { line: usize },
    Generate { seed: u64 },
    Explain,
    Show { case: u64 },
    Toggle { case: u64, cell: String },
    Sample { case: u64, seed: u64 },
    Sequence { name: String, first: i64, last: i64 },
    Guess { name: String, first: i64 },
}

#[derive(Deserialize)]
struct Request {
    task: Task,
    #[serde(default)]
    work: Work,
}

/// The event that ends a request: its value, or else its errors.
fn respond(request: &[u8]) -> Value {
    let Request { task, work } = match serde_json::from_slice(request) {
        Ok(request) => request,
        Err(mistake) => {
            return done(Err(Error::usage(format!("the request cannot be read: {mistake}"))), &Work::default());
        }
    };
    done(perform(task, &work), &work)
}

fn done(outcome: Result<Value, Error>, work: &Work) -> Value {
    match outcome {
        Ok(value) => json!({"kind": "done", "value": value, "reports": []}),
        Err(error) => json!({"kind": "done", "value": null, "reports": reports::to_json(error.reports(), work)}),
    }
}

fn perform(task: Task, work: &Work) -> Result<Value, Error> {
    match task {
        Task::Examples => {
            Ok(BuiltIn::all().map(|it| json!({"name": it.name(), "title": it.title(), "text": it.text()})).collect())
        }
        Task::Example { name } => Ok(json!(Work::of_example(BuiltIn::find(&name)?)?)),
        Task::Analyze => Ok(editing::analyze(work)),
        Task::Complete { offset } => Ok(editing::complete(work, offset)),
        Task::Hover { offset } => Ok(editing::hover(work, offset)),
        Task::Format => editing::format(work),
        Task::Run => tools::run(work),
        Task::Test { line } => tools::test(work, line),
        Task::Generate { seed } => tools::generate(work, seed),
        Task::Explain => tools::explain(work),
        Task::Show { case } => tools::show(work, case),
        Task::Toggle { case, cell } => editing::toggle(work, case, &cell),
        Task::Sample { case, seed } => tools::sample(work, case, seed),
        Task::Sequence { name, first, last } => tools::sequence(work, &name, first..=last),
        Task::Guess { name, first } => tools::guess(work, &name, first),
    }
}
