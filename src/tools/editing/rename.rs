//! Gives a declared name another spelling, where that keeps the meaning of the spec.

use super::{Document, is_local};
use crate::check::{self, Symbol, SymbolIndex, SymbolKind};
use crate::diagnostic::{Class, Code, Diagnostic, Edit, Fallible};
use crate::host::Budget;
use crate::syntax::Form;
use crate::syntax::lexer::{Kind, all_tokens};
use crate::syntax::words::{is_reserved, opens_a_statement};

/// The document has no syntax mistake, and `errors` of other kinds. The stack must be large.
pub(crate) fn rename(
    document: Document,
    errors: usize,
    offset: usize,
    name: &str,
    budget: &Budget,
) -> Fallible<Vec<Edit>> {
    let Some((_, symbol)) = document.index.symbol_at(offset) else {
        return Err(refusal("there is no declared name here"));
    };
    let Some(definition) = symbol.definition() else {
        return Err(refusal(format!("`{}` is built in, so it cannot be renamed", symbol.name)));
    };
    if name == symbol.name {
        return Ok(Vec::new());
    }
    check_name(document.index, name)?;

    let mut edits: Vec<_> = symbol.uses().chain([definition]).map(|bytes| Edit::new(bytes, name)).collect();
    edits.sort_by_key(|edit| edit.bytes().start);

    // Scopes and words such as `order` are the parser's and the checker's to judge, so they see the result.
    let renamed = Edit::apply_all(&edits, &document.source.text);
    let after = check::analyze(&renamed, Form::of_file(&document.source.name), budget);
    budget.check_interruption()?;
    if has_x_and_y(document.index) != has_x_and_y(&after.index) {
        return Err(refusal(
            "this would turn the grid: axes named `x, y` grow right and up, and any others down and right",
        ));
    }
    let use_counts = |index: &SymbolIndex| index.symbols().iter().map(|symbol| symbol.uses.len()).collect::<Vec<_>>();
    let errors_after = after.reports.iter().filter(|report| report.code.class() != Class::Warning).count();
    if errors_after > errors || use_counts(document.index) != use_counts(&after.index) {
        return Err(refusal(format!("`{name}` already means something else where `{}` is used", symbol.name)));
    }
    Ok(edits)
}

/// The names in a broken statement are not known, so some could be missed.
pub(crate) fn refuse_to_rename_past(mistake: &Diagnostic) -> Diagnostic {
    let place = mistake.labels.first().map(|label| label.span).unwrap_or_default();
    refusal(format!("nothing can be renamed until this is repaired: {}", mistake.message)).at(place, "the mistake")
}

fn check_name(index: &SymbolIndex, name: &str) -> Fallible<()> {
    let is_one_word = all_tokens(name).next().is_some_and(|token| token.kind == Kind::Word && token.text == name);
    let is_taken = |other: &&Symbol| other.name == name && !is_local(other);
    Err(if !is_one_word {
        refusal(format!("`{name}` is not a name")).help("a name is one word of letters, digits and `_`")
    } else if is_reserved(name) || opens_a_statement(name) {
        refusal(format!("`{name}` is a word of the language"))
    } else if check::is_built_in(name) {
        refusal(format!("`{name}` would hide the built-in of that name"))
    } else if let Some(other) = index.symbols().iter().find(is_taken) {
        refusal(format!("`{name}` is declared already")).at(other.definition.unwrap_or_default(), "declared here")
    } else {
        return Ok(());
    })
}

fn has_x_and_y(index: &SymbolIndex) -> bool {
    index.symbols().iter().filter(|symbol| symbol.kind == SymbolKind::Axis).map(Symbol::name).eq(["x", "y"])
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Usage, message)
}
