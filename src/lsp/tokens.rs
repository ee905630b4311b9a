//! Highlights as semantic tokens, which colour a spec in an editor that has no grammar for it.

use gen_lsp_types::{SemanticToken, SemanticTokens};

use super::document::Document;

/// The classes of the core that have a colour, and the protocol's name for each.
pub(super) const TYPES: [(&str, &str); 7] = [
    ("keyword", "keyword"),
    ("builtin", "function"),
    ("name", "variable"),
    ("number", "number"),
    ("string", "string"),
    ("comment", "comment"),
    ("operator", "operator"),
];

/// A token stays on one line, and its place counts from the start of the one before.
pub(super) fn semantic_tokens(document: &Document) -> SemanticTokens {
    let text = &document.text;
    let (mut data, mut previous_line, mut previous_start) = (Vec::new(), 0, 0);
    for (bytes, class) in document.analysis().highlights() {
        let Some(token_type) = TYPES.iter().position(|(known, _)| *known == class) else { continue };
        for line in text.line_of(bytes.start)..=text.line_of(bytes.end) {
            let whole = text.line(line).unwrap_or_default();
            let part = whole.start.max(bytes.start)..whole.end.min(bytes.end);
            if part.is_empty() {
                continue;
            }
            data.push(SemanticToken {
                delta_line: (line - previous_line) as u32,
                delta_start: text.units(whole.start.max(previous_start)..part.start),
                length: text.units(part.clone()),
                token_type: token_type as u32,
                token_modifiers_bitset: 0,
            });
            (previous_line, previous_start) = (line, part.start);
        }
    }
    SemanticTokens { result_id: None, data }
}
