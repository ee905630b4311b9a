//! The values of expressions.

use dashu_int::IBig;
use dashu_ratio::RBig;
use std::cmp::Ordering;
use std::fmt::Write;
use std::sync::Arc;

use super::arithmetic::digits;
use super::{List, Type};
use crate::number::Ball;

/// A report does not write out a longer number, which could take seconds.
const MOST_SHOWN_DIGITS: f64 = 1e5;

/// Each value has one form, so equal values hash alike. Its [`Type`] says how it prints.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// An integer, truth value, character or residue.
    Int(i64),
    /// A number that is no 64-bit integer.
    Big(Arc<RBig>),
    /// A tuple, or an edge as its two cells in rising order.
    Tuple(Arc<[Value]>),
    List(Arc<List>),
    Text(Arc<str>),
    /// `best` or `first` without paths.
    None,
}

impl Value {
    pub fn number(number: RBig) -> Self {
        match i64::try_from(number.numerator()) {
            Ok(integer) if number.denominator().is_one() => Self::Int(integer),
            _ => Self::Big(Arc::new(number)),
        }
    }

    /// The tuple of these coordinates, or the one integer.
    pub fn cell(coordinates: &[i64]) -> Self {
        match coordinates {
            [only] => Self::Int(*only),
            _ => Self::Tuple(coordinates.iter().copied().map(Self::Int).collect()),
        }
    }

    pub fn edge(a: Self, b: Self) -> Self {
        Self::Tuple(if a <= b { [a, b] } else { [b, a] }.into())
    }

    pub fn list(list: List) -> Self {
        Self::List(Arc::new(list))
    }

    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Int(integer) => Some(*integer),
            _ => None,
        }
    }

    /// The value as a fraction; 0 if it is no number.
    pub fn to_fraction(&self) -> RBig {
        match self {
            Self::Int(integer) => RBig::from(*integer),
            Self::Big(number) => (**number).clone(),
            _ => RBig::ZERO,
        }
    }

    /// A ball around a number.
    #[inline]
    pub fn to_ball(&self) -> Ball {
        match self {
            Self::Big(number) => Ball::of_fraction(number),
            _ => Ball::of_word(self.as_integer().unwrap_or(0)),
        }
    }

    /// The value of an integer of any size, or the numerator of a fraction.
    pub fn to_integer(&self) -> IBig {
        self.to_fraction().into_parts().0
    }

    /// About how many bytes it holds on the heap, whether it shares them or not.
    pub fn heap_bytes(&self) -> u64 {
        let held = |values: &[Self]| values.iter().map(|value| size_of::<Self>() as u64 + value.heap_bytes()).sum();
        match self {
            Self::Tuple(parts) => held(parts),
            Self::List(list) => match &**list {
                List::Items(items) => held(items),
                List::Packed { data, .. } | List::Rows { data, .. } => 8 * data.len() as u64,
                List::Box(_) => 0,
            },
            _ => 0,
        }
    }

    /// Appends the integers of a cell, an offset or an edge.
    pub fn push_coordinates(&self, coordinates: &mut Vec<i64>) {
        match self {
            Self::Int(integer) => coordinates.push(*integer),
            Self::Tuple(parts) => parts.iter().for_each(|part| part.push_coordinates(coordinates)),
            _ => {}
        }
    }

    pub fn coordinates(&self) -> Vec<i64> {
        let mut coordinates = Vec::new();
        self.push_coordinates(&mut coordinates);
        coordinates
    }

    /// Appends the value as `print` writes it: one item a number, truth value, character or text.
    pub fn push_items(&self, ty: &Type, items: &mut Vec<String>) {
        match (self, ty) {
            (Self::Int(holds), Type::Truth) => items.push((*holds != 0).to_string()),
            (Self::Int(code), Type::Character) => items.push(character(*code).to_string()),
            (Self::Int(integer), _) => items.push(integer.to_string()),
            (Self::Big(number), _) => items.push(number.to_string()),
            (Self::Tuple(parts), _) => {
                parts.iter().enumerate().for_each(|(place, part)| part.push_items(&ty.part(place), items));
            }
            (Self::List(list), _) => {
                let element = ty.element();
                list.iter().for_each(|value| value.push_items(&element, items));
            }
            (Self::Text(text), _) => items.push(text.to_string()),
            (Self::None, _) => items.push("none".into()),
        }
    }

    /// For each item of [`Value::push_items`], whether it is text or a character, which may look like any other item.
    pub fn push_is_text(&self, ty: &Type, is_text: &mut Vec<bool>) {
        match self {
            Self::Int(_) => is_text.push(matches!(ty, Type::Character)),
            Self::Big(_) | Self::None => is_text.push(false),
            Self::Text(_) => is_text.push(true),
            Self::Tuple(parts) => {
                parts.iter().enumerate().for_each(|(place, part)| part.push_is_text(&ty.part(place), is_text));
            }
            Self::List(list) => {
                let element = ty.element();
                list.iter().for_each(|value| value.push_is_text(&element, is_text));
            }
        }
    }

    /// The value as a spec would write it, for a report; a long list loses its end.
    pub fn show(&self, ty: &Type) -> String {
        match (self, ty) {
            (Self::Int(code), Type::Character) => format!("{:?}", character(*code)),
            (Self::Big(number), _) if digits(number) > MOST_SHOWN_DIGITS => {
                format!("a number of about {:.1e} digits", digits(number))
            }
            (Self::Tuple(parts), _) => {
                let parts: Vec<_> = parts.iter().enumerate().map(|(place, part)| part.show(&ty.part(place))).collect();
                format!("{}({})", if *ty == Type::Edge { "edge" } else { "" }, parts.join(", "))
            }
            (Self::List(list), _) => {
                let first: Vec<_> = list.iter().take(8).map(|value| value.show(&ty.element())).collect();
                let mut shown = format!("[{}", first.join(", "));
                let _ = write!(shown, "{}]", if list.len() > 8 { ", …" } else { "" });
                shown
            }
            _ => {
                let mut items = Vec::new();
                self.push_items(ty, &mut items);
                items.concat()
            }
        }
    }
}

fn character(code: i64) -> char {
    u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Orders two values of one type, with `none` before all others.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Tuple(a), Self::Tuple(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) => a.compare(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::None, _) | (_, Self::None) => (*other == Self::None).cmp(&(*self == Self::None)),
            _ => self.to_fraction().cmp(&other.to_fraction()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
