//! What the editor asks of a text, which may have mistakes.

use std::time::Duration;

use serde_json::{Value, json};
use ways::{Analysis, Error, Example, Spec};

use crate::offsets::Offsets;
use crate::reports;
use crate::work::Work;

/// These requests have no Stop button, and the next keystroke waits for them.
const PATIENCE: Duration = Duration::from_secs(5);

fn analysis(work: &Work) -> Analysis {
    Analysis::new(work.name(), &work.spec, &work.limits().timeout(PATIENCE))
}

pub fn analyze(work: &Work) -> Value {
    let (analysis, offsets) = (analysis(work), Offsets::new(&work.spec));
    let highlights = analysis.highlights().into_iter();
    let highlights = highlights.map(|(bytes, class)| (offsets.unit(bytes.start), offsets.unit(bytes.end), class));
    json!({
        "highlights": Vec::from_iter(highlights),
        "reports": reports::to_json(analysis.reports(), work),
        "outline": analysis.spec().map(outline),
    })
}

/// What decides the fields that the page shows.
fn outline(spec: &Spec) -> Value {
    json!({
        "params": Vec::from_iter(spec.param_defaults()),
        "readsInput": spec.reads_input(),
        "hasCases": spec.has_cases(),
        "exampleLines": Vec::from_iter(spec.examples().iter().map(Example::line)),
    })
}

pub fn complete(work: &Work, offset: usize) -> Value {
    json!(analysis(work).completions(Offsets::new(&work.spec).byte(offset)))
}

pub fn hover(work: &Work, offset: usize) -> Value {
    let offsets = Offsets::new(&work.spec);
    let hover = analysis(work).hover(offsets.byte(offset));
    hover.map(|(bytes, text)| json!({"range": offsets.range(bytes), "text": text})).into()
}

pub fn format(work: &Work) -> Result<Value, Error> {
    Ok(analysis(work).format()?.into())
}

pub fn toggle(work: &Work, case: u64, cell: &str) -> Result<Value, Error> {
    Ok(work.open_within(work.limits().timeout(PATIENCE))?.toggle_block(work.input(), case, cell)?.into())
}
