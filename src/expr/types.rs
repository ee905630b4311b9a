//! The types of expressions.

use std::sync::Arc;

/// Types are static only: a truth value used as an integer, or an integer as a fraction, needs no conversion.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Integer,
    Fraction,
    Truth,
    Character,
    /// A tuple of so many integers, two at least.
    Tuple(usize),
    /// A tuple of integers and lists, with one list at least.
    Mixed(Arc<[Type]>),
    Edge,
    List(Arc<Type>),
    Text,
    /// `count` or `total` under `mod`, and whatever arithmetic makes of them.
    Residue,
    /// The elements of `[]`, and an expression whose mistake is already reported.
    Unknown,
}

impl Type {
    /// The type of a cell or an offset on so many axes.
    pub fn cell(axes: usize) -> Self {
        if axes == 1 { Self::Integer } else { Self::Tuple(axes) }
    }

    pub fn list(element: Self) -> Self {
        Self::List(Arc::new(element))
    }

    /// Whether its values are single 64-bit integers outside results.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Integer | Self::Truth | Self::Character)
    }

    /// The type of a tuple's part, from 0.
    pub fn part(&self, place: usize) -> Self {
        match self {
            Self::Mixed(parts) => parts[place].clone(),
            _ => Self::Integer,
        }
    }

    /// The number of parts, if it is a tuple of either kind.
    pub fn width(&self) -> Option<usize> {
        match self {
            Self::Tuple(width) => Some(*width),
            Self::Mixed(parts) => Some(parts.len()),
            _ => None,
        }
    }

    pub fn element(&self) -> Self {
        match self {
            Self::List(element) => (**element).clone(),
            _ => Self::Unknown,
        }
    }
}
