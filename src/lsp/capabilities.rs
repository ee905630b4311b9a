//! The answer to `initialize`.

use serde_json::{Value, json};

use super::tokens::TYPES;

pub(super) fn announcement() -> Value {
    json!({
        "serverInfo": {"name": "ways", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            // Each change carries the whole text: a spec is short, and the two sides can then never drift apart.
            "textDocumentSync": {"openClose": true, "change": 1},
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "completionProvider": {},
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "hoverProvider": true,
            "inlayHintProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "semanticTokensProvider": {
                "full": true,
                "legend": {"tokenTypes": TYPES.map(|(_, name)| name), "tokenModifiers": []},
            },
        },
    })
}
