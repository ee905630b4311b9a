//! What an editor offers: colours, hovers, completions, renaming and the one layout.

mod completion;
mod format;
mod highlight;
mod hover;
mod lexeme;
mod manual;
mod rename;

pub use completion::Completion;
pub(crate) use completion::completions;
pub(crate) use format::format;
pub(crate) use highlight::highlights;
pub(crate) use hover::hover;
pub(crate) use rename::{refuse_to_rename_past, rename};

use crate::check::{Symbol, SymbolIndex, SymbolKind};
use crate::diagnostic::Source;
use crate::syntax::Node;

/// A text with what is known of it, whatever mistakes it has.
#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    pub source: &'a Source,
    pub tree: Node<'a>,
    pub index: &'a SymbolIndex,
}

/// Whether it is known only inside one statement.
fn is_local(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Parameter)
}

fn is_built_in(symbol: &Symbol) -> bool {
    symbol.definition.is_none() && matches!(symbol.kind, SymbolKind::BuiltIn | SymbolKind::Function)
}
