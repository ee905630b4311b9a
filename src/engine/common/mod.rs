//! What more than one engine needs.

pub(crate) mod job;

pub(crate) mod matrix;

pub(crate) mod multinomials;

pub(crate) mod residues;

pub(crate) mod tally;
