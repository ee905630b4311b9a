//! One `read` item at a time, and what is said when the input does not fit.

use rustc_hash::FxHashSet;

use super::Limits;
use super::allowed::Allowed;
use super::doubts::{Doubt, Subject};
use super::forms::is_separator;
use super::likely_causes::{quoted, with_thousands_hint};
use super::rows::Rows;
use super::scanner::{Scanner, Token};
use super::stream::{Place, Stream};
use crate::bind::binder::{Binder, Bound, Unbound};
use crate::bind::{Input, counted};
use crate::check::model::{InputStep, Model, Read};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{Expr, Op, Pending, Reads, Type, Value};
use crate::host::{Budget, Reservation};
use crate::syntax::tree::Shape;

pub(crate) struct Reader<'a> {
    pub(super) scanner: Scanner<'a>,
    pub(super) budget: Budget,
    model: &'a Model,
    pub(super) enforce_bounds: bool,
    /// Whether an `until` is still to come, which may excuse a value out of range.
    pub forgiving: bool,
    /// The reports on values out of range, which wait for that `until`.
    pub(super) suspended: Vec<(Span, Diagnostic)>,
    /// The places of the spec that have had their warning.
    pub(super) warned: FxHashSet<Span>,
    /// Where each input came from, and its `read`.
    sources: Vec<Option<(Place, &'a Read)>>,
    latest: Option<&'a Read>,
    /// The rows of the latest layer.
    pub(super) rows: Option<Rows>,
    /// The memory that the values take. The first `header_memory` entries are the header's, and outlive a case.
    pub(super) memory: Vec<Reservation>,
    header_memory: Option<usize>,
    /// A scratch buffer for the values of a row without the blanks between them.
    pub(super) unspaced: Vec<u8>,
    /// Another, for integers on their way into a layer.
    pub(super) spaced_integers: Vec<i64>,
}

/// A `read` item with its range worked out.
#[derive(Clone, Copy)]
pub(super) struct ReadItem<'a> {
    pub read: &'a Read,
    pub allowed: &'a Allowed,
    /// A range that holds all the integers that are allowed.
    pub limits: Limits,
}

impl ReadItem<'_> {
    #[inline]
    pub fn allows_integer(self, value: i64) -> bool {
        self.limits.contains(value) && (self.allowed.is_range() || self.allowed.contains(&Value::Int(value)))
    }
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Model, input: Input<'a>, enforce_bounds: bool, budget: &Budget) -> Self {
        Self {
            scanner: Scanner::new(Stream::new(input, budget)),
            budget: budget.clone(),
            model,
            enforce_bounds,
            forgiving: false,
            suspended: Vec::new(),
            warned: FxHashSet::default(),
            sources: vec![None; model.inputs],
            latest: None,
            rows: None,
            memory: Vec::new(),
            header_memory: None,
            unspaced: Vec::new(),
            spaced_integers: Vec::new(),
        }
    }

    pub fn begin_case(&mut self) {
        let header = *self.header_memory.get_or_insert(self.memory.len());
        self.memory.truncate(header);
        self.rows = None;
        self.scanner.doubts.begin_case();
    }

    /// Gives the warnings that have come up since it was last asked.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.scanner.doubts.warnings)
    }

    /// Adds to a mistake what was doubtful in the input before it.
    pub fn with_doubts(&self, mistake: Diagnostic) -> Diagnostic {
        self.scanner.doubts.explain(mistake, &self.scanner.stream)
    }

    /// Whether the spec reads nothing after this item.
    pub(super) fn is_last(&self, item: ReadItem) -> bool {
        self.model.repeat.is_none()
            && matches!(self.model.header.last(), Some(InputStep::Read(last)) if last.span == item.read.span)
    }

    /// The position after the latest value, which changes whenever something is read.
    pub fn last_taken(&self) -> u64 {
        self.scanner.last.end
    }

    /// The bytes that can be read without waiting, and the position of the first. There are none inside brackets.
    pub fn at_hand(&self) -> (&[u8], u64) {
        let Scanner { stream, depth, .. } = &self.scanner;
        (if *depth == 0 { stream.ready() } else { &[] }, stream.position())
    }

    /// Whether the input is all there, so that reading on cannot wait.
    pub fn is_whole(&self) -> bool {
        self.scanner.stream.bytes_left().is_some()
    }

    /// Passes what is at hand up to this position, where a value of this length ends.
    pub fn pass_to(&mut self, end: u64, length: usize) {
        self.scanner.take_last_of(end.saturating_sub(self.scanner.stream.position()) as usize, length);
        self.scanner.end_item();
    }

    /// Reads the item, and tells the binder.
    pub fn take(&mut self, read: &'a Read, binder: &mut Binder) -> Bound<()> {
        let allowed = Allowed::of(read, binder)?;
        self.latest = Some(read);
        self.scanner.begin_item(Subject { read, is_open: self.is_open(read) });

        let item = ReadItem { read, allowed: &allowed, limits: allowed.limits() };
        let value = self.take_item(item, binder).map_err(|stop| match stop {
            Unbound::Mistake(mistake) if mistake.labels.iter().all(|label| label.window.is_some()) => {
                let case = if binder.case > 0 { format!(", in case {}", binder.case) } else { String::new() };
                mistake.at(read.span, format!("while reading `{}`{case}", read.name)).into()
            }
            other => other,
        })?;
        if let Some(value) = value {
            self.sources[read.target] = Some((self.scanner.last.clone(), read));
            binder.inputs[read.target] = binder.just_read(value);
        }

        if let Some((name, place)) = self.scanner.end_item().filter(|(name, _)| *name != read.name && self.reads(name))
        {
            self.scanner.doubt(Doubt::OtherName(name), place);
        }
        Ok(())
    }

    /// Whether the input decides how many values the item has.
    fn is_open(&self, read: &Read) -> bool {
        match read.shape {
            Shape::Map | Shape::Layer | Shape::Digits => self.model.sizing_layer == Some(read.target),
            Shape::Integer | Shape::Fraction | Shape::Cell | Shape::Word => false,
            _ => read.shape.counts().is_empty(),
        }
    }

    /// Whether some item of the spec has this name.
    fn reads(&self, name: &str) -> bool {
        let mut steps = self.model.header.iter().chain(self.model.repeat.iter().flat_map(|repeat| &repeat.steps));
        steps.any(|step| matches!(step, InputStep::Read(read) if read.name == name))
    }

    /// Gives the item's value, unless it is a layer, which goes to the binder at once.
    fn take_item(&mut self, item: ReadItem, binder: &mut Binder) -> Bound<Option<Value>> {
        let shape = &item.read.shape;
        let counts =
            shape.counts().into_iter().map(|count| self.count(item, count, binder)).collect::<Bound<Vec<_>>>()?;
        let count = counts.first().copied();

        Ok(Some(match shape {
            Shape::Integer | Shape::Fraction => self.number(item)?,
            Shape::Ints { .. } | Shape::Fractions { .. } => self.numbers(item, count)?,
            Shape::Table { .. } | Shape::FractionTable { .. } => self.table(item, (counts[0], counts[1]))?,
            Shape::Lines { .. } => self.lines(item, count)?,
            Shape::Word => self.word(item)?,
            Shape::Words { .. } => self.words(item, count)?,

            Shape::Cell => self.cell(item, &*binder.grid()?)?,
            Shape::Cells { distinct, .. } => self.cells(item, count, *distinct, &*binder.grid()?)?,
            Shape::Edges { .. } => self.edges(item, count, &*binder.grid()?)?,

            Shape::Entries { .. } => return self.entries(item, counts[0], binder).map(|()| None),
            Shape::Map | Shape::Layer | Shape::Digits => return self.dense_layer(item, binder).map(|()| None),
        }))
    }

    fn count(&self, item: ReadItem, count: &Expr, binder: &mut Binder) -> Bound<u64> {
        let value = binder.integer(count)?;
        u64::try_from(value).map_err(|_| {
            let mistake =
                Diagnostic::new(Code::NegativeCount, format!("`{}` cannot have {value} values", item.read.name))
                    .at(item.read.span, format!("the count is {value}"))
                    .help("a count is 0 or more; check that the `read`s above take their values in the input's order");
            self.with_values(mistake, count, binder).into()
        })
    }

    /// Points at the first few pieces of input that `expr` uses.
    pub fn with_values(&self, mistake: Diagnostic, expr: &Expr, binder: &Binder) -> Diagnostic {
        let mut used = Vec::new();
        expr.walk(|part| {
            match part.op {
                Op::Pending(Pending::Input(input)) if !used.contains(&input) => used.push(input),
                _ => {}
            }
            used.len() < 3
        });

        let known = used.iter().filter_map(|&input| self.sources[input].as_ref().zip(binder.inputs[input].as_ref()));
        let labelled = known.fold(mistake, |mistake, ((place, read), known)| {
            let text = match known.value {
                Value::List(_) => format!("`{}` ends here", read.name),
                _ => format!("`{}` is {}", read.name, known.value.show(&Type::Integer)),
            };
            self.scanner.stream.label(mistake, place.clone(), text)
        });
        if used.is_empty() && expr.reads.contains(Reads::PENDING) && self.last_taken() > 0 {
            return self.scanner.stream.label(labelled, self.scanner.last.clone(), "in the input that ends here");
        }
        labelled
    }

    /// The report on an input that ends when the item needs `wanted` and has only `found` of them.
    #[cold]
    pub(super) fn missing(&self, item: ReadItem, wanted: String, found: u64) -> Diagnostic {
        let Read { name, span, .. } = item.read;
        let mistake = if self.last_taken() == 0 {
            let (lack, help) = match self.scanner.doubts.warnings.is_empty() {
                true => ("is empty", "name an input file after the spec, or send the values to standard input"),
                false => ("has no values", "check that it is the right file, and that it was saved whole"),
            };
            Diagnostic::new(Code::MissingInput, format!("the input {lack}, but `{name}` needs {wanted}")).help(help)
        } else {
            let found = if found == 0 { String::new() } else { format!(", and has only {found}") };
            let message = format!("the input ends too soon: `{name}` needs {wanted}{found}");
            let mistake = Diagnostic::new(Code::MissingInput, message)
                .help("add what is missing, or check the counts and sizes that the input gives before it");
            self.with_uneven_line(self.scanner.stream.label(mistake, self.scanner.last.clone(), "the input ends here"))
        };
        mistake.at(*span, format!("this reads {wanted}"))
    }

    pub(super) fn with_uneven_line(&self, mistake: Diagnostic) -> Diagnostic {
        match &self.rows {
            Some(rows) => rows.with_uneven_line(mistake, &self.scanner),
            None => mistake,
        }
    }

    /// Whether nothing is left for another round of these steps. It takes no bracket that the round may need.
    pub fn is_at_end(&mut self, steps: &[InputStep]) -> Fallible<bool> {
        match steps.first() {
            Some(InputStep::Read(read)) if read.with_spaces => self.only_blanks_are_left(),
            Some(InputStep::Read(read)) if matches!(read.shape, Shape::Map | Shape::Word | Shape::Words { .. }) => {
                Ok(self.scanner.find_character()?.is_none())
            }
            _ => Ok(self.scanner.find_opening()? == Token::End),
        }
    }

    /// Fails if any value is left. `repeated` is the `repeat` that has run its number of cases.
    pub fn expect_end(&mut self, repeated: Option<(Span, i64)>) -> Fallible<()> {
        if !self.scanner.find_value()? {
            return Ok(());
        }

        let (word, place) = self.scanner.peek_text(is_separator);
        let message = format!("the input goes on after all is read, with {}", quoted(&word));
        let mistake = self.at_next_word(Diagnostic::new(Code::LeftoverInput, message), "left over");
        let mistake = self.with_uneven_line(mistake);
        let mistake = with_thousands_hint(mistake, &self.scanner.stream, &place);

        Err(match (repeated, self.latest) {
            (Some((span, times)), _) => mistake
                .at(span, format!("this reads {}", counted(times, "case")))
                .help("remove what is left over, or correct the number of cases"),
            (None, Some(read)) if self.is_open(read) => mistake.at(read.span, "this is the last thing read").help(
                "it has ended at a blank line or a closing bracket; for several cases, put `repeat` above the `read`",
            ),
            (None, Some(read)) => mistake
                .at(read.span, "this is the last thing read")
                .help("remove what is left over, or check the counts and sizes that the input gives"),
            (None, None) => mistake.help("the spec has no `read`: add one, or run it without an input"),
        })
    }

    pub fn at_next_word(&mut self, mistake: Diagnostic, text: &str) -> Diagnostic {
        let (_, place) = self.scanner.peek_text(is_separator);
        self.scanner.stream.label(mistake, place, text)
    }
}
