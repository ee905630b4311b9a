//! Holds an input to the one layout, by writing its values again and comparing the texts.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::generate::closing_line;
use super::layout::{self, ItemText, Page};
use crate::bind::binder::{Binder, Bound, Unbound};
use crate::bind::{Cases, Input};
use crate::check::model::Read;
use crate::diagnostic::{Code, Diagnostic, Fallible, Source, Span, printable};
use crate::expr::{List, Value};
use crate::solve::Runner;
use crate::syntax::tree::Shape;

/// The values of an input, as `gen` would write them.
pub(crate) struct Transcript {
    pub text: String,
    pub coverage: Coverage,
}

/// Which bounds of the `read`s have been reached, by the place of the item and the side.
#[derive(Default)]
pub(crate) struct Coverage(BTreeMap<(Span, Side), (String, bool)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Lower,
    Upper,
}

/// Reads an input in any form that a solver accepts.
pub(crate) fn transcribe(runner: Runner<'_>, name: &str, bytes: &[u8]) -> Fallible<Transcript> {
    let Runner { model, solver, enforce_bounds, .. } = runner;
    let (page, round, has_read) = (RefCell::new(Page::default()), RefCell::default(), std::cell::Cell::new(false));
    let observe = |read: &Read, binder: &mut Binder, taken: Range<u64>| {
        let written = bytes.get(taken.start as usize..taken.end as usize).unwrap_or_default();
        let (text, extremes) = item(read, binder, written)?;
        page.borrow_mut().add(read, &text);
        has_read.set(binder.case > 0);
        Coverage::note(&mut round.borrow_mut(), read, extremes, binder)
    };

    let input = Input { name: name.into(), bytes: Box::new(bytes), size: Some(bytes.len() as u64) };
    let mut cases = Cases::new(model, input, enforce_bounds, solver.budget);
    cases.observer = Some(&observe);

    // The values that close an input belong to no case, and so reach no bound.
    let mut coverage = Coverage::default();
    while cases.next_case(&mut Vec::new())?.is_some() {
        coverage.add(round.take());
        page.borrow_mut().close_line();
        has_read.set(false);
    }
    if !has_read.get() {
        closing_line(&mut cases.binder, &mut page.borrow_mut());
    }
    Ok(Transcript { text: page.take().text, coverage })
}

/// The least and the greatest number of an item, if it has any.
type Extremes = Option<(RBig, RBig)>;

/// The text of the item that has just been read, from these bytes.
fn item(read: &Read, binder: &mut Binder, written: &[u8]) -> Bound<(String, Extremes)> {
    let mut copy = ItemCopy { read, text: ItemText::new(read), integers: None, others: None };
    match read.shape {
        Shape::Map | Shape::Layer | Shape::Digits => {
            let (rows, columns) = binder.drawn_size(read.span)?;
            let layer = binder.layers[read.target].clone().ok_or(Unbound::Unread(read.span))?.value;
            for row in 0..rows as usize {
                let places = row * columns as usize..(row + 1) * columns as usize;
                places.for_each(|place| copy.value(&Value::Int(layer.storage.at(place))));
                copy.text.end_row();
            }
        }
        Shape::Edges { .. } => copy.words(written, 2 * binder.model.axes.len()),
        Shape::Entries { .. } => copy.words(written, binder.model.axes.len() + 1),
        _ => match binder.inputs[read.target].clone().ok_or(Unbound::Unread(read.span))?.value {
            Value::List(rows) => rows.iter().for_each(|row| {
                copy.value(&row);
                copy.text.end_row();
            }),
            single => copy.value(&single),
        },
    }

    let ItemCopy { text, integers, mut others, .. } = copy;
    integers.into_iter().flat_map(|(low, high)| [low, high]).for_each(|end| widen(&mut others, RBig::from(end)));
    binder.budget.check_interruption()?;
    Ok((text.finish(binder.model), others))
}

fn widen<T: Ord + Clone>(extremes: &mut Option<(T, T)>, value: T) {
    *extremes = Some(match extremes.take() {
        Some((low, high)) => (low.min(value.clone()), high.max(value)),
        None => (value.clone(), value),
    });
}

struct ItemCopy<'a> {
    read: &'a Read,
    text: ItemText<'a>,
    /// The extremes of the 64-bit integers, which are quick to keep, and of the other numbers.
    integers: Option<(i64, i64)>,
    others: Extremes,
}

impl ItemCopy<'_> {
    fn value(&mut self, value: &Value) {
        match value {
            Value::Int(code) if matches!(self.read.shape, Shape::Map | Shape::Word | Shape::Words { .. }) => {
                self.text.push(&char::from_u32(*code as u32).unwrap_or_default());
            }
            Value::Int(integer) => {
                self.text.push(integer);
                widen(&mut self.integers, *integer);
            }
            Value::Big(number) => {
                self.text.push(&layout::number(number));
                widen(&mut self.others, RBig::clone(number));
            }
            Value::Tuple(parts) => parts.iter().for_each(|part| self.value(part)),
            Value::List(list) => list.iter().for_each(|element| self.value(&element)),
            _ => {}
        }
    }

    /// Edges and entries lose their order as they are read, so their rows are taken from the text.
    fn words(&mut self, written: &[u8], width: usize) {
        let (written, letters) = (String::from_utf8_lossy(written), self.read.alphabet.as_deref().unwrap_or_default());
        let is_gap = |it: char| it.is_whitespace() || ",;()[]\"".contains(it) && !letters.contains(&it);
        let mut column = 0;
        for word in written.split(is_gap) {
            match word.parse::<i64>() {
                Ok(integer) if column + 1 == width => self.value(&Value::Int(integer)),
                Ok(coordinate) => self.text.push(&coordinate),
                Err(_) if word.parse().is_ok_and(|letter| letters.contains(&letter)) => self.text.push(&word),
                Err(_) => continue,
            }
            column = (column + 1) % width;
            if column == 0 {
                self.text.end_row();
            }
        }
    }
}

impl Coverage {
    fn note(&mut self, read: &Read, extremes: Extremes, binder: &mut Binder) -> Bound<()> {
        let mut ends = layout::range_of(read, binder)?;
        if let Some(among) = &read.among
            && let Value::List(list) = binder.value(among)?
        {
            ends = list_extremes(&list).map_or(ends, |(low, high)| [Some(low), Some(high)]);
        }

        let (least, greatest) = extremes.unzip();
        for ((side, end), extreme) in [Side::Lower, Side::Upper].into_iter().zip(ends).zip([least, greatest]) {
            if end.is_some() {
                self.0.entry((read.span, side)).or_insert_with(|| (read.name.clone(), false)).1 |= end == extreme;
            }
        }
        Ok(())
    }

    pub fn add(&mut self, other: Self) {
        for (bound, (name, is_reached)) in other.0 {
            self.0.entry(bound).or_insert((name, false)).1 |= is_reached;
        }
    }

    /// The warning on the bounds that nothing has reached, if there are any.
    pub fn warning(&self) -> Option<Diagnostic> {
        let (mut warning, mut missed) = (Diagnostic::new(Code::UnreachedBound, ""), Vec::new());
        for ((span, side), (name, _)) in self.0.iter().filter(|(_, (_, is_reached))| !is_reached) {
            let side = if *side == Side::Lower { "lower" } else { "upper" };
            warning = warning.at(*span, format!("its {side} bound"));
            missed.push(format!("the {side} bound of `{name}`"));
        }
        warning.message = format!("no input reaches {}", missed.join(", or "));
        (!missed.is_empty()).then(|| warning.help("add a test for each; `ways gen --where` makes one"))
    }
}

fn list_extremes(list: &List) -> Extremes {
    let mut extremes = None;
    match list {
        List::Box(range) if !range.is_empty() => extremes = Some((range.low[0].into(), range.high[0].into())),
        _ => list.iter().for_each(|element| widen(&mut extremes, element.to_fraction())),
    }
    extremes
}

impl Transcript {
    /// Fails at the first byte in which the input differs from this text.
    pub fn compare(&self, name: &str, bytes: &[u8]) -> Fallible<()> {
        if bytes == self.text.as_bytes() {
            return Ok(());
        }
        let same = bytes.iter().zip(self.text.as_bytes()).take_while(|(given, wanted)| given == wanted).count();
        let at = self.text.floor_char_boundary(same);
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);

        let length = bytes[at..].iter().position(|byte| *byte == b'\n').map_or(bytes.len() - at, |end| end + 1);
        let line = String::from_utf8_lossy(&bytes[start..at + length]);
        let (given, wanted) = (line[at - start..].chars().next(), self.text[at..].chars().next());
        let first_line = self.text[..start].matches('\n').count() + 1;
        let window = Arc::new(Source { first_line, ..Source::new(name, line) });

        let column = at - start;
        let mistake = Diagnostic::new(Code::Layout, format!("line {first_line} {}", fault(given, wanted))).at_input(
            window,
            column..column + given.map_or(0, char::len_utf8),
            "the first difference",
        );
        Err(match self.text[start..].lines().next() {
            Some("") => mistake.help("this line should be empty"),
            Some(line) => mistake.help(format!("it should be `{}`, and end in LF", printable(line, 80))),
            None => mistake.help("the input should end before this line"),
        })
    }
}

/// What is wrong with a line that has `given` in place of `wanted`; `None` is the end of the input.
fn fault(given: Option<char>, wanted: Option<char>) -> String {
    let words = |character| match character {
        ' ' => "a blank".to_owned(),
        '\t' => "a tab".to_owned(),
        '\n' => "a line end".to_owned(),
        other => format!("`{}`", printable(&other.to_string(), 20)),
    };
    match (given, wanted) {
        (Some('\r'), _) => "has a carriage return, where lines end in LF alone".into(),
        (Some('\u{feff}'), _) => "begins with a byte-order mark".into(),
        (Some('0'), Some('1'..='9')) => "has a number with a leading zero".into(),
        (Some(given), Some(wanted)) => format!("has {} where {} should be", words(given), words(wanted)),
        (Some(_), None) => "comes after all that the spec reads".into(),
        (None, Some('\n')) => "lacks its line end".into(),
        (None, _) => "is missing".into(),
    }
}
