//! The values that the `in` of a `read` item allows.

use super::Limits;
use crate::bind::binder::{Binder, Bound};
use crate::check::model::Read;
use crate::expr::{Env, List, Type, Value};

#[derive(Default)]
pub(super) struct Allowed {
    /// The least and the greatest number; `None` is an open end.
    low: Option<Value>,
    high: Option<Value>,
    /// The numbers of an `in LIST`, rising.
    among: Option<Vec<Value>>,
}

impl Allowed {
    pub fn of(read: &Read, binder: &mut Binder) -> Bound<Self> {
        if let Some(range) = &read.range {
            let mut end = |end: &Option<_>| end.as_ref().map(|end| binder.value(end)).transpose();
            return Ok(Self { low: end(&range.low)?, high: end(&range.high)?, among: None });
        }
        let Some(Value::List(list)) = read.among.as_ref().map(|list| binder.value(list)).transpose()? else {
            return Ok(Self::default());
        };

        // A range that has a name is never built, however long it is.
        if matches!(*list, List::Box(_)) && list.len() > 0 && !read.shape.holds_fractions() {
            return Ok(Self { low: Some(list.get(0)), high: Some(list.get(list.len() - 1)), among: None });
        }
        let span = read.among.as_ref().map_or(read.span, |list| list.span);
        Env::new(&binder.budget).run_through(list.len(), span)?;
        let mut among: Vec<_> = list.iter().collect();
        among.sort();
        among.dedup();
        Ok(Self { low: among.first().cloned(), high: among.last().cloned(), among: Some(among) })
    }

    /// A range that holds every integer that is allowed.
    pub fn limits(&self) -> Limits {
        let end = |end: &Option<Value>| end.as_ref().and_then(Value::as_integer);
        Limits { low: end(&self.low), high: end(&self.high) }
    }

    /// Whether everything between the least and the greatest number is allowed.
    #[inline]
    pub fn is_range(&self) -> bool {
        self.among.is_none()
    }

    pub fn contains(&self, value: &Value) -> bool {
        match &self.among {
            Some(among) => among.binary_search(value).is_ok(),
            None => !self.is_below(value) && self.high.as_ref().is_none_or(|high| value <= high),
        }
    }

    fn is_below(&self, value: &Value) -> bool {
        self.low.as_ref().is_some_and(|low| value < low)
    }

    /// How a value that is not allowed stands to those that are, and a label for it.
    pub fn why_not(&self, value: &Value) -> (&'static str, &'static str) {
        match self.among {
            Some(_) => ("not in", "not in the list"),
            None => ("outside", if self.is_below(value) { "too small" } else { "too large" }),
        }
    }

    pub fn show(&self) -> String {
        let end = |end: &Option<Value>| end.as_ref().map(|end| end.show(&Type::Integer)).unwrap_or_default();
        match &self.among {
            Some(among) => Value::list(List::Items(among.iter().take(9).cloned().collect())).show(&Type::Integer),
            None => format!("{}..{}", end(&self.low), end(&self.high)),
        }
    }
}
