//! The parser's trees, limits and reports. Each line of the two `.txt` files is a spec, with `⏎` for a line break.

mod grammar;
mod lossless;

use std::fmt::Write;
use std::path::Path;

use super::tree::{Piece, Print, StatementKind, TermKind};
use super::*;

type Parse = fn(&str, &Budget) -> Result<Spec, Vec<Diagnostic>>;

pub(crate) fn unlimited() -> Budget {
    Budget::new(None, u64::MAX, 1)
}

fn parse_toml(text: &str, budget: &Budget) -> Result<Spec, Vec<Diagnostic>> {
    let Parsed { spec, mistakes, .. } = parse(text, Form::Toml, budget);
    if mistakes.is_empty() { Ok(spec) } else { Err(mistakes) }
}

/// The name and text of every spec in the repository.
#[allow(clippy::disallowed_methods)]
pub(crate) fn repository_specs() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut waiting, mut specs) =
        (["specs", "tests/conformance", "tests/regressions"].map(|to| root.join(to)).to_vec(), Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "ways" || ending == "toml") {
            specs.push((path.display().to_string(), std::fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(specs.len() > 100, "only {} specs were found", specs.len());
    specs
}

fn reports(specs: &str, parse: Parse) -> String {
    let mut shown = String::new();
    for line in specs.lines() {
        let spec = line.replace('⏎', "\n");
        writeln!(shown, "{line}").unwrap();
        for mistake in parse(&spec, &unlimited()).expect_err(line) {
            writeln!(shown, "  × {}", mistake.message).unwrap();
            for label in &mistake.labels {
                writeln!(shown, "    ‹{}› {}", spec[label.span.bytes()].replace('\n', "⏎"), label.text).unwrap();
            }
            for help in mistake.help.as_deref().expect(line).lines() {
                writeln!(shown, "    help: {help}").unwrap();
            }
        }
    }
    shown
}

#[test]
fn mistakes_in_the_dsl_get_their_repair() {
    insta::assert_snapshot!(reports(include_str!("dsl_mistakes.txt"), parse_dsl));
}

#[test]
fn mistakes_in_toml_get_their_repair() {
    insta::assert_snapshot!(reports(include_str!("toml_mistakes.txt"), parse_toml));
}

#[test]
fn every_prefix_and_suffix_of_a_mistake_points_inside_the_text() {
    let files =
        [(include_str!("dsl_mistakes.txt"), parse_dsl as Parse), (include_str!("toml_mistakes.txt"), parse_toml)];
    for (specs, parse) in files {
        for spec in specs.lines().map(|line| line.replace('⏎', "\n")) {
            for part in spec.char_indices().flat_map(|(cut, _)| [&spec[..cut], &spec[cut..]]) {
                for mistake in parse(part, &unlimited()).err().unwrap_or_default() {
                    assert!(mistake.labels.iter().all(|label| part.get(label.span.bytes()).is_some()), "{part}");
                }
            }
        }
    }
}

fn printed(item: &str) -> TermKind {
    match parse_dsl(&format!("print {item}"), &unlimited()).unwrap().statements.remove(0).kind {
        StatementKind::Print(mut print) => print.items.remove(0).kind,
        other => panic!("{other:?}"),
    }
}

#[test]
fn integers_reach_both_ends_of_64_bits() {
    assert!(matches!(printed("-9223372036854775808"), TermKind::Integer(i64::MIN)));
    assert!(matches!(printed("9_223_372_036_854_775_807"), TermKind::Integer(i64::MAX)));
    assert!(matches!(printed("9223372036854775808"), TermKind::WideInteger { exponent: 0, .. }));
    assert!(matches!(printed("1e19"), TermKind::WideInteger { exponent: 19, .. }));
    assert!(matches!(printed("-2 ^ 2"), TermKind::Negate(_)));
}

#[test]
fn a_value_in_braces_knows_its_place_behind_escapes() {
    let TermKind::Text { pieces, .. } = printed(r#""\t\"{{{count}""#) else { panic!("a text") };
    let [Piece::Words(words), Piece::Value(value)] = &pieces.unwrap()[..] else { panic!("words, then a value") };
    assert_eq!((words.as_str(), value.span.bytes()), ("\t\"{", 14..19));
}

#[test]
fn toml_takes_any_blank_between_its_tokens() {
    let spec = parse_toml("grid\u{a0}=\u{3000}[3,\u{a0}3] # it's\nprint =\u{a0}\"'\u{a0}'\"", &unlimited()).unwrap();
    let StatementKind::Print(Print { items, .. }) = &spec.statements[1].kind else { panic!("a print") };
    assert!(matches!(items[0].kind, TermKind::Character('\u{a0}')));
}

fn limit(spec: String) -> Option<Code> {
    let parse = move || parse_dsl(&spec, &unlimited()).err().map(|mistakes| mistakes[0].code);
    std::thread::Builder::new().stack_size(64 << 20).spawn(parse).unwrap().join().unwrap()
}

#[test]
fn each_kind_of_nesting_stops_after_200_levels() {
    let forms = [
        ("(", ")"),
        ("[", "]"),
        ("abs(", ")"),
        ("not ", ""),
        ("-", ""),
        ("2 ^ ", ""),
        ("", "[1]"),
        ("where ", ""),
        ("if a then 1 else ", ""),
    ];
    for (before, after) in forms {
        let nested = |depth: usize| limit(format!("keep {}a{}", before.repeat(depth), after.repeat(depth)));
        assert_eq!(
            [nested(200), nested(201), nested(20_000)],
            [None, Some(Code::Nesting), Some(Code::Nesting)],
            "{before}{after}"
        );
    }
}

#[test]
fn a_chain_stops_after_100_000_operands() {
    let chain = |operands: usize| limit(format!("keep a{}", "+a".repeat(operands - 1)));
    assert_eq!([chain(100_000), chain(100_001)], [None, Some(Code::ChainLength)]);
}

#[test]
fn parsing_keeps_to_the_memory_limit() {
    let spec = format!("block {}(1, 1)", "(2, 2), ".repeat(10_000));
    assert_eq!(parse_dsl(&spec, &Budget::new(None, 1 << 20, 1)).unwrap_err()[0].code, Code::Memory);
}

#[test]
fn every_line_end_gives_the_same_text() {
    let dsl = "# a note\nprint \"\"\"\n  a\n\n   b\n  \"\"\"\nclosed\n";
    let toml = "# a note\nprint = '''\n\"\"\"\n  a\n\n   b\n  \"\"\"'''\nclosed = true\n";
    for (spec, parse) in [(dsl, parse_dsl as Parse), (toml, parse_toml)] {
        for line_end in ["\n", "\r\n", "\r"] {
            let spec = spec.replace('\n', line_end);
            let statements = parse(&spec, &unlimited()).unwrap().statements;
            let StatementKind::Print(Print { items, .. }) = &statements[0].kind else { panic!("a print") };
            assert!(matches!(&items[0].kind, TermKind::Text { plain, .. } if plain == "a\n\n b"), "{spec:?}");
            let written = &spec[items[0].span.bytes()];
            assert!(written.starts_with("\"\"\"") && written.ends_with("\"\"\""), "{written:?}");
            assert_eq!(statements.len(), 2);
        }
    }
}

/// Without a clock, time is the work that was counted.
struct Clockless;

impl crate::host::Host for Clockless {
    fn now(&self) -> Option<std::time::Duration> {
        None
    }
}

#[test]
fn a_statement_that_would_outlast_the_timeout_is_not_begun() {
    let spec = format!("block 1{}", ",1".repeat(2_000_000));
    let budget = Budget::on_host(std::sync::Arc::new(Clockless), Some(std::time::Duration::from_secs(1)), u64::MAX, 1);
    assert_eq!(parse_dsl(&spec, &budget).unwrap_err()[0].code, Code::Timeout);
    assert!(!budget.time_left().unwrap().is_zero());
}

#[test]
fn a_file_of_data_is_given_up_with_one_report() {
    let parsed = parse(&"1 2\n".repeat(2 * MOST_MISTAKES), Form::Dsl, &unlimited());
    assert_eq!((parsed.mistakes.len(), parsed.is_whole()), (1, false));
}
