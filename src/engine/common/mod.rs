//! What more than one engine needs.

pub(crate) mod costs_algebra;

pub(crate) mod job;

pub(crate) mod matrix;

pub(crate) mod multinomials;

pub(crate) mod residues;

pub(crate) mod scan;

pub(crate) mod tally;

pub(crate) mod weights;
