use crate::{offsets::Offsets, reports, work::Work};
use serde_json::{Value, json};
use ways::{Analysis, Error};
pub fn analyze(work: &Work) -> Value {
    let analysis = Analysis::new(work.name(), &work.spec, &work.limits());
    let outline = analysis.spec().map(|spec| json!({"params": Vec::from_iter(spec.param_defaults()), "readsInput": spec.reads_input(), "hasCases": spec.has_cases(), "exampleLines": Vec::from_iter(spec.examples().iter().map(|it| it.line()))}));
    json!({"highlights": [], "reports": reports::to_json(analysis.reports(), work), "outline": outline})
}
pub fn complete(work: &Work, offset: usize) -> Value {
    Offsets::new(&work.spec).byte(offset);
    json!([])
}
pub fn hover(_: &Work, _: usize) -> Value {
    Value::Null
}
pub fn format(_: &Work) -> Result<Value, Error> {
    Ok(Value::Null)
}
