//! Lists, in forms that keep ranges and boxes unbuilt and cells packed.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{Region, Value};

/// The most elements of a list that is built or run through.
pub(crate) const MAX_LIST: u128 = 10_000_000;

#[derive(Debug)]
pub(crate) enum List {
    /// Every cell of the region in rising order; on one axis, a range of integers.
    Box(Region),
    /// Integers if `width` is 1, else tuples of that many.
    Packed {
        width: usize,
        data: Vec<i64>,
    },
    /// Lists of `width` integers each, end to end. Taking one copies it, so they are short.
    Rows {
        width: usize,
        data: Vec<i64>,
    },
    Items(Vec<Value>),
}

impl List {
    pub fn integers(data: Vec<i64>) -> Self {
        Self::Packed { width: 1, data }
    }

    pub fn range(low: i64, high: i64) -> Self {
        Self::Box(Region { low: vec![low], high: vec![high] })
    }

    pub fn from_values(values: impl IntoIterator<Item = Value>) -> Self {
        let mut list = Self::Items(Vec::new());
        values.into_iter().for_each(|value| list.push(value));
        list
    }

    /// Adds an element, keeping the list packed while it can be.
    pub fn push(&mut self, value: Value) {
        let width = match &value {
            Value::Int(_) => 1,
            Value::Tuple(parts) if parts.iter().all(|part| matches!(part, Value::Int(_))) => parts.len(),
            _ => 0,
        };
        if width > 0 && self.len() == 0 {
            *self = Self::Packed { width, data: Vec::new() };
        }
        match self {
            Self::Packed { width: packed, data } if *packed == width => value.push_coordinates(data),
            Self::Items(items) => items.push(value),
            _ => *self = Self::Items(self.iter().chain([value]).collect()),
        }
    }

    /// The number of elements, which saturates for a huge box.
    pub fn len(&self) -> u128 {
        match self {
            Self::Box(region) => region.cells(),
            Self::Packed { width: 1, data } => data.len() as u128,
            Self::Packed { width, data } | Self::Rows { width, data } => (data.len() / width) as u128,
            Self::Items(items) => items.len() as u128,
        }
    }

    /// The element at `place`, from 0, which is less than the length.
    pub fn get(&self, place: u128) -> Value {
        match self {
            Self::Box(region) if region.low.len() == 1 => Value::Int(region.low[0].wrapping_add(place as i64)),
            Self::Box(region) => Value::cell(&region.cell_at(place)),
            Self::Packed { width, data } => Value::cell(&data[place as usize * width..][..*width]),
            Self::Rows { width, data } => Value::list(Self::integers(data[place as usize * width..][..*width].into())),
            Self::Items(items) => items[place as usize].clone(),
        }
    }

    /// The element at `place`, from 0, if there is one and it is a packed list of integers.
    pub fn row(&self, place: usize) -> Option<&[i64]> {
        match self {
            Self::Rows { width, data } => data.get(place.checked_mul(*width)?..)?.get(..*width),
            Self::Items(items) => match items.get(place)? {
                Value::List(row) if let Self::Packed { width: 1, data } = &**row => Some(data),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> + '_ {
        (0..self.len()).map(|place| self.get(place))
    }

    /// The first place of `value`, from 0.
    pub fn position(&self, value: &Value) -> Option<u128> {
        match (self, value) {
            (Self::Items(items), _) => items.iter().position(|item| item == value).map(|place| place as u128),
            (Self::Rows { .. }, _) => self.iter().position(|row| row == *value).map(|place| place as u128),
            (Self::Packed { width: 1, data }, Value::Int(wanted)) => {
                data.iter().position(|item| item == wanted).map(|place| place as u128)
            }
            (Self::Packed { width, data }, _) => {
                let cell = value.coordinates();
                data.chunks_exact(*width).position(|item| item == cell).map(|place| place as u128)
            }
            (Self::Box(region), _) => {
                let cell = value.coordinates();
                (cell.len() == region.low.len() && region.contains(&cell)).then(|| region.place_of(&cell))
            }
        }
    }

    /// Compares element by element, and then by length.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            _ if std::ptr::eq(self, other) => Ordering::Equal,
            (Self::Packed { data: a, .. }, Self::Packed { data: b, .. }) => a.cmp(b),
            // Boxes that begin alike differ only when the shorter of their runs ends.
            (Self::Box(a), Self::Box(b)) if a.low == b.low && !a.is_empty() && !b.is_empty() => {
                match (0..a.low.len()).rev().find(|&axis| a.high[axis] != b.high[axis]) {
                    None => Ordering::Equal,
                    Some(axis) => {
                        let run = |region: &Region| {
                            (axis..a.low.len()).fold(1_u128, |run, axis| run.saturating_mul(region.side(axis)))
                        };
                        let place = run(a).min(run(b));
                        let element = |list: &Self| (place < list.len()).then(|| list.get(place));
                        element(self).cmp(&element(other))
                    }
                }
            }
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.len() == other.len() && self.compare(other).is_eq())
    }
}

impl Eq for List {}

impl Hash for List {
    /// Hashes only the length and the first elements, so that a long list costs nothing.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().take(4).for_each(|value| value.hash(state));
    }
}
