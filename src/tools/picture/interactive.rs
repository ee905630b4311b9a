//! What a cell of an SVG picture tells a web page, and a screen reader.

use super::svg::escaped;
use super::{Position, Spot};
use crate::expr::show_cell;

/// More digits than this make a label too long to hear.
const DIGITS: usize = 40;

/// A `rect` with these attributes that is a toggle button, pressed where the cell is blocked. It `shows_a_mark`
/// if its colour stands for its role.
pub(super) fn button(
    spot: &Spot,
    (panel, row, column): Position,
    heat: Option<f64>,
    shows_a_mark: bool,
    attributes: &str,
) -> String {
    let (cell, blocked) = (show_cell(&spot.cell), spot.blocked);
    let heat = heat.map_or(String::new(), |heat| format!(r#" data-heat="{heat:.2}""#));
    let marked = if shows_a_mark { r#" data-marked="""# } else { "" };
    format!(
        r#"<rect {attributes} role="button" aria-pressed="{blocked}" data-cell="{cell}" data-place="{panel} {row} {column}"{heat}{marked}><title>{}</title></rect>"#,
        escaped(&label(spot))
    )
}

/// As in "(3, 4), end, count 10".
fn label(spot: &Spot) -> String {
    let roles = spot.roles;
    let waypoint = |mandatory| roles.waypoint.is_some_and(|waypoint| waypoint.mandatory == mandatory);
    let words = [
        (roles.start, "start"),
        (roles.end, "end"),
        (roles.stop, "stop"),
        (waypoint(true), "must visit"),
        (waypoint(false), "may visit"),
        (spot.blocked, "blocked"),
    ];
    let mut parts = vec![show_cell(&spot.cell)];
    parts.extend(words.into_iter().filter(|(has, _)| *has).map(|(_, word)| word.to_owned()));
    parts.extend(spot.count.as_ref().map(|count| format!("count {}", count.within(DIGITS))));
    parts.join(", ")
}
