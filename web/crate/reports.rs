//! Reports as the page shows them.

use serde_json::{Value, json};
use ways::{Edit, Place, Repair, Report};

use crate::offsets::Offsets;
use crate::work::Work;

/// Nobody reads more at once.
pub const MOST_REPORTS: usize = 100;

/// Each report as under `--json`, with the range of each label that is in the spec, and with its repairs.
pub fn to_json(reports: &[Report], work: &Work) -> Value {
    let offsets = Offsets::new(&work.spec);
    let label = |place: Place<'_>| {
        let mut label = json!(place);
        label["range"] = (place.file() == work.name()).then(|| offsets.range(place.bytes())).into();
        label["quoted"] = ways::printable(place.quoted(), 60).into();
        label
    };
    let change = |edit: &Edit| {
        let mut change = offsets.range(edit.bytes());
        change["insert"] = edit.text().into();
        change
    };
    let repair = |repair: &Repair| json!({"title": repair.title(), "changes": Vec::from_iter(repair.edits().iter().map(change))});
    let one = |report: &Report| {
        let mut object = json!(report);
        object["labels"] = report.places().map(label).collect();
        object["repairs"] = report.repairs().iter().map(repair).collect();
        object
    };
    reports.iter().take(MOST_REPORTS).map(one).collect()
}
