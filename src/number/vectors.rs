//! The choice of vector instructions, made at run time.

use pulp::Arch;

/// The widest vectors that the processor has or, if `portable`, only those that every processor has.
pub(crate) fn widest_vectors(portable: bool) -> Arch {
    if portable { Arch::Scalar } else { Arch::new() }
}
