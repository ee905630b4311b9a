//! What tools learn of a spec, with and without mistakes.

use super::{Analysis, SymbolKind, analyze, load};
use crate::diagnostic::Code;
use crate::syntax::Form;
use crate::syntax::tests::{repository_specs, unlimited};

const SPEC: &str = "# 길 🧭\r
param n = 3\r
let 벽 = [(k, n) for k in 1..2]\r
grid n by n\r
block 벽\r
track t = 0\r
moves k * right for k in 1..n set t = k + row\r
let words = \"{n}\"\r
print \"{n}: {count}\"\r
example with n = 4 gives \"1\"\r
";

/// The symbol at the start of `place`, and the line of its definition and of each use.
fn symbol(analysis: &Analysis, text: &str, place: &str) -> (SymbolKind, Option<String>, Option<usize>, Vec<usize>) {
    let (span, symbol) = analysis.index.symbol_at(text.find(place).unwrap()).unwrap();
    let line = |span: &crate::diagnostic::Span| {
        assert_eq!(text[span.bytes()], symbol.name);
        1 + text[..span.bytes().start].matches('\n').count()
    };
    line(&span);
    (symbol.kind, symbol.ty.clone(), symbol.definition.as_ref().map(line), symbol.uses.iter().map(line).collect())
}

#[test]
fn each_name_knows_its_definition_type_and_uses() {
    for text in [SPEC.to_owned(), format!("{SPEC}keep (\nkeep nothing + 'a'")] {
        let analysis = analyze(&text, Form::Dsl, &unlimited());
        assert_eq!(analysis.model.is_some(), text == SPEC);

        let (at, integer) = (|place| symbol(&analysis, &text, place), || Some("an integer".to_owned()));
        assert_eq!(at("n = 4"), (SymbolKind::Param, integer(), Some(2), vec![3, 4, 4, 7, 9, 10]));
        assert_eq!(at("벽\r"), (SymbolKind::Let, Some("a list of tuples of 2 integers".into()), Some(3), vec![5]));
        assert_eq!(at("k, n"), (SymbolKind::Variable, integer(), Some(3), vec![3]));
        assert_eq!(at("k + row"), (SymbolKind::Variable, integer(), Some(7), vec![7, 7]));
        assert_eq!(at("t = k"), (SymbolKind::Track, integer(), Some(6), vec![7]));
        assert_eq!(at("row"), (SymbolKind::Axis, integer(), None, vec![7]));
        assert_eq!(at("count"), (SymbolKind::BuiltIn, integer(), None, vec![9]));
        assert!(analysis.index.symbol_at(text.find("grid").unwrap()).is_none());

        let (span, ty) = analysis.index.type_at(text.find("* right").unwrap()).unwrap();
        assert_eq!((&text[span.bytes()], &*ty), ("k * right", "a tuple of 2 integers"));
    }
}

#[test]
fn a_function_knows_its_parameters_and_its_calls() {
    let dsl = "grid 2 by 2\nmoves right\nlet row_of(row) = row[1]\nprint row_of((1, k)) for k in 1..2\nkeep row > 0";
    let toml = "grid = [2, 2]\nmoves = 'right'\nlet.\"row_of(row)\" = 'row[1]'\nprint = 'row_of((1, k)) for k in 1..2'";
    for (text, form) in [(dsl, Form::Dsl), (toml, Form::Toml)] {
        let analysis = analyze(text, form, &unlimited());
        let (at, tuple) = (|place| symbol(&analysis, text, place), Some("a tuple of 2 integers".to_owned()));
        assert_eq!(at("row_of(("), (SymbolKind::Function, None, Some(3), vec![4]));
        assert_eq!(at("row[1]"), (SymbolKind::Parameter, tuple, Some(3), vec![3]));
        assert_eq!(at("k))"), (SymbolKind::Variable, Some("an integer".to_owned()), Some(4), vec![4]));
    }
}

#[test]
fn names_in_toml_are_found_inside_their_quotes() {
    let text = "grid = \"n by n\"\nmoves = \"right\"\nkeep = \"(\"\n[params]\n\"n\" = 3";
    let analysis = analyze(text, Form::Toml, &unlimited());
    assert_eq!(symbol(&analysis, text, "n by"), (SymbolKind::Param, Some("an integer".into()), Some(5), vec![1, 1]));
}

#[test]
fn an_analysis_has_the_warnings_that_are_not_allowed() {
    let codes = |text: &str| Vec::from_iter(analyze(text, Form::Dsl, &unlimited()).reports.iter().map(|one| one.code));
    assert_eq!(codes(SPEC), [Code::Unused; 2]);
    assert_eq!(codes(&format!("{SPEC}allow unused")), []);
}

#[test]
fn breaking_any_one_statement_gives_one_report() {
    for (name, text) in repository_specs() {
        let form = Form::of_file(&name);
        let Ok((spec, _)) = load(&text, form, &unlimited()) else { continue };
        for statement in &spec.statements {
            let (before, after) = text.split_at(statement.span.bytes().end);
            let reports = load(&format!("{before} ){after}"), form, &unlimited()).unwrap_err();
            assert_eq!(reports.len(), 1, "{name}: {}: {reports:?}", &text[statement.span.bytes()]);
        }
    }
}
