//! What can be done with a spec besides answering it.

pub(crate) mod blocking;
pub(crate) mod difference;
pub(crate) mod editing;
pub(crate) mod explain;
pub(crate) mod family;
pub(crate) mod generate;
pub(crate) mod guess;
mod layout;
pub(crate) mod package;
pub(crate) mod paths;
pub(crate) mod picture;
pub(crate) mod stress;
pub(crate) mod strict;
