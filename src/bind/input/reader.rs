//! One `read` item at a time, and what is said when the input does not fit.

use rustc_hash::FxHashSet;

use super::Limits;
use super::likely_causes::{quoted, with_thousands_hint};
use super::rows::Rows;
use super::scanner::{Scanner, Token, is_separator};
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
    enforce_bounds: bool,
    /// Whether an `until` is still to come, which may excuse a value out of range.
    pub forgiving: bool,
    /// The reports on values out of range, which wait for that `until`.
    suspended: Vec<(Span, Diagnostic)>,
    /// The places of the spec that have had their warning.
    pub(super) warned: FxHashSet<Span>,
    pub warnings: Vec<Diagnostic>,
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
}

/// A `read` item with its range worked out.
#[derive(Clone, Copy)]
pub(super) struct ReadItem<'a> {
    pub read: &'a Read,
    pub limits: Limits,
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
            warnings: Vec::new(),
            sources: vec![None; model.inputs],
            latest: None,
            rows: None,
            memory: Vec::new(),
            header_memory: None,
            unspaced: Vec::new(),
        }
    }

    pub fn begin_case(&mut self) {
        let header = *self.header_memory.get_or_insert(self.memory.len());
        self.memory.truncate(header);
        self.rows = None;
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

    /// Reads the item, and tells the binder.
    pub fn take(&mut self, read: &'a Read, binder: &mut Binder) -> Bound<()> {
        let limits = read.range.as_ref().map(|range| binder.limits(range)).transpose()?.unwrap_or_default();
        self.latest = Some(read);
        self.take_item(ReadItem { read, limits }, binder).map_err(|stop| match stop {
            Unbound::Mistake(mistake) if mistake.labels.iter().all(|label| label.window.is_some()) => {
                let case = if binder.case > 0 { format!(", in case {}", binder.case) } else { String::new() };
                mistake.at(read.span, format!("while reading `{}`{case}", read.name)).into()
            }
            other => other,
        })
    }

    fn take_item(&mut self, item: ReadItem<'a>, binder: &mut Binder) -> Bound<()> {
        let value = match &item.read.shape {
            Shape::Integer => {
                let value = self.scanner.integer()?.ok_or_else(|| self.missing(item, "an integer".into(), 0))?;
                self.check_range(item, value)?;
                Value::Int(value)
            }
            Shape::Cell => self.cell(item, &*binder.grid()?)?,
            Shape::Cells { count, distinct } => {
                let count = self.optional_count(item, count, binder)?;
                self.cells(item, count, *distinct, &*binder.grid()?)?
            }
            Shape::Edges { count } => {
                let count = self.optional_count(item, count, binder)?;
                self.edges(item, count, &*binder.grid()?)?
            }
            Shape::Ints { count } => {
                let count = self.optional_count(item, count, binder)?;
                self.integers(item, count)?
            }
            Shape::Table { rows, columns } => {
                let size = (self.count(item, rows, binder)?, self.count(item, columns, binder)?);
                self.table(item, size)?
            }
            Shape::Word => self.word(item)?,
            Shape::Lines { .. }
            | Shape::Words { .. }
            | Shape::Fraction
            | Shape::Fractions { .. }
            | Shape::FractionTable { .. } => {
                return Err(Diagnostic::new(Code::Declined, "this kind of item cannot be read")
                    .at(item.read.span, "here")
                    .into());
            }

            Shape::Entries { count } => {
                let count = self.count(item, count, binder)?;
                return self.entries(item, count, binder);
            }
            Shape::Map | Shape::Layer | Shape::Digits => return self.dense_layer(item, binder),
        };

        self.sources[item.read.target] = Some((self.scanner.last.clone(), item.read));
        binder.inputs[item.read.target] = binder.just_read(value);
        Ok(())
    }

    fn optional_count(&self, item: ReadItem, count: &Option<Expr>, binder: &mut Binder) -> Bound<Option<u64>> {
        count.as_ref().map(|count| self.count(item, count, binder)).transpose()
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

    /// Checks the value just taken.
    #[inline]
    pub(super) fn check_range(&mut self, item: ReadItem, value: i64) -> Fallible<()> {
        if item.limits.contains(value) { Ok(()) } else { self.out_of_range(item, value) }
    }

    #[cold]
    fn out_of_range(&mut self, ReadItem { read, limits }: ReadItem, value: i64) -> Fallible<()> {
        if self.warned.contains(&read.span) || self.suspended.iter().any(|(span, _)| *span == read.span) {
            return Ok(());
        }

        let verb = if matches!(read.shape, Shape::Integer) { "is" } else { "has" };
        let message = format!("`{}` {verb} {value}, which is outside {limits}", read.name);
        let side = if limits.low.is_some_and(|low| value < low) { "too small" } else { "too large" };
        let mut mistake = (self.scanner.stream)
            .label(Diagnostic::new(Code::OutOfRange, message), self.scanner.last.clone(), side)
            .at(read.span, format!("this allows {limits}"));
        if matches!(read.shape, Shape::Layer) && value > 9 && limits.high.is_some_and(|high| high <= 9) {
            mistake = mistake.help(format!("for digits written together, read `{}: digits`", read.name));
        }
        self.suspend(read, with_thousands_hint(mistake, &self.scanner.stream, &self.scanner.last))
    }

    /// Reports a value out of range or a cell outside the grid, unless an `until` is to excuse it.
    pub(super) fn suspend(&mut self, read: &Read, mistake: Diagnostic) -> Fallible<()> {
        self.suspended.push((read.span, mistake));
        if self.forgiving { Ok(()) } else { self.settle() }
    }

    /// Reports the values out of range that no `until` has excused.
    pub fn settle(&mut self) -> Fallible<()> {
        std::mem::take(&mut self.suspended).into_iter().try_for_each(|(span, mistake)| self.break_bounds(span, mistake))
    }

    /// Fails with the mistake, or turns it into a warning where bounds are not enforced.
    fn break_bounds(&mut self, span: Span, mut mistake: Diagnostic) -> Fallible<()> {
        if mistake.code == Code::OutsideGrid {
            return Err(mistake);
        }
        if self.enforce_bounds {
            return Err(mistake.help("correct the input, or pass `--no-bounds` to go on with a warning"));
        }
        mistake.code = Code::Bounds;
        self.warned.insert(span);
        self.warnings.push(mistake.help("the answer is for the input as given"));
        Ok(())
    }

    pub fn broken_assume(&mut self, assume: &Expr, binder: &mut Binder) -> Fallible<()> {
        let broken = assume.conjuncts().iter().find(|part| matches!(binder.integer(part), Ok(0))).unwrap_or(assume);
        let sides = match broken.op {
            Op::Compare(_) => {
                broken.args.iter().filter_map(|side| Some(binder.value(side).ok()?.show(&side.ty))).collect()
            }
            _ => Vec::new(),
        };
        let label = match &sides[..] {
            [left, right] => format!("this is false: it compares {left} with {right}"),
            _ => "this is false".into(),
        };

        let case = if binder.case > 0 { format!("case {} of ", binder.case) } else { String::new() };
        let mistake = Diagnostic::new(Code::BrokenAssume, format!("{case}the input breaks an `assume`"))
            .at(if broken.span.is_nowhere() { assume.span } else { broken.span }, label);
        self.break_bounds(assume.span, self.with_values(mistake, broken, binder))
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
            Diagnostic::new(Code::MissingInput, format!("the input is empty, but `{name}` needs {wanted}"))
                .help("name an input file after the spec, or send the values to standard input")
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
            Some(InputStep::Read(read)) if matches!(read.shape, Shape::Map | Shape::Word) => {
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
            (None, Some(read)) if self.model.sizing_layer == Some(read.target) && self.rows.is_some() => {
                mistake.at(read.span, "this is the last thing read").help(
                    "a blank line or a closing bracket ends a layer; for several cases, put `repeat` above the `read`",
                )
            }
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
