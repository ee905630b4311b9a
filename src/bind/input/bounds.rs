//! What is said when the input breaks a range or an `assume`, which an `until` or `--no-bounds` may excuse.

use super::likely_causes::with_thousands_hint;
use super::reader::{ReadItem, Reader};
use crate::bind::binder::Binder;
use crate::check::model::Read;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{Expr, Op, Type, Value};
use crate::syntax::tree::Shape;

impl Reader<'_> {
    /// Checks the value just taken.
    #[inline]
    pub(super) fn check_range(&mut self, item: ReadItem, value: i64) -> Fallible<()> {
        if item.allows_integer(value) { Ok(()) } else { self.out_of_range(item, &Value::Int(value)) }
    }

    #[cold]
    pub(super) fn out_of_range(&mut self, item: ReadItem, value: &Value) -> Fallible<()> {
        let ReadItem { read, limits, allowed } = item;
        if self.warned.contains(&read.span) || self.suspended.iter().any(|(span, _)| *span == read.span) {
            return Ok(());
        }

        let verb = if matches!(read.shape, Shape::Integer | Shape::Fraction) { "is" } else { "has" };
        let ((relation, side), shown) = (allowed.why_not(value), allowed.show());
        let message = format!("`{}` {verb} {}, which is {relation} {shown}", read.name, value.show(&Type::Integer));
        let mut mistake = (self.scanner.stream)
            .label(Diagnostic::new(Code::OutOfRange, message), self.scanner.last.clone(), side)
            .at(read.span, format!("this allows {shown}"));
        if matches!(read.shape, Shape::Layer)
            && value.as_integer() > Some(9)
            && limits.high.is_some_and(|high| high <= 9)
        {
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
        self.scanner.doubts.warnings.push(mistake.help("the answer is for the input as given"));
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
}
