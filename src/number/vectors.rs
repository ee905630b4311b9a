//! The choice of vector instructions, made at run time.

use pulp::Arch;

/// The widest that the processor has; if `portable`, only what every processor has.
pub(crate) fn widest_vectors(portable: bool) -> Arch {
    if portable { Arch::Scalar } else { Arch::new() }
}
