//! Where statements begin and end, whatever the window.

use super::super::dsl::WINDOW_TOKENS;
use super::super::tree::StatementKind;
use super::super::words::{ASKING_FOR_MORE, CONTINUING, RESERVED, STATEMENTS};
use super::super::{Form, parse, parse_dsl};
use super::unlimited;

/// The text of each statement, with `!` before one that is broken.
fn statements(text: &str) -> Vec<String> {
    let parsed = parse(text, Form::Dsl, &unlimited());
    assert!(parsed.is_whole());
    let mark = |kind: &StatementKind| if matches!(kind, StatementKind::Broken(_)) { "!" } else { "" };
    parsed.spec.statements.iter().map(|one| format!("{}{}", mark(&one.kind), &text[one.span.bytes()])).collect()
}

const CONTINUED: [&str; 12] = [
    "block (1,\n2\n), [\n(3\n\n+ 1, # four\n4)\n,\n]",
    "moves right, # first\n\n# second\ndown",
    "let a =\n1 +\n-\n2",
    "keep a not in\nb and\nc",
    "keep (a not # here\nin b)",
    "moves k\nfor k in\n1..3\nif a\nand b\nor c\nweight 2\nset t =\n1",
    "track t = if a then\n1 else\n2\nthen t",
    "print count\nby turns\nover 1..2",
    "example \"1\"\nwith n = 1\ngives \"2\"",
    "may visit a in # the list's\norder",
    "let a = 1 +\nend",
    "read a in\n1..,\nlength: 2 ints",
];

#[test]
fn a_statement_goes_on_where_the_manual_says() {
    for line_end in ["\n", "\r\n", "\r"] {
        for statement in CONTINUED.map(|statement| statement.replace('\n', line_end)) {
            assert_eq!(statements(&format!("{statement} # note{line_end}closed")), [&*statement, "closed"]);
        }
    }
}

#[test]
fn a_broken_statement_takes_the_lines_of_a_sound_one() {
    for statement in CONTINUED.map(|statement| format!("{statement} ?")) {
        assert_eq!(statements(&format!("{statement}\nclosed")), [&format!("!{statement}"), "closed"]);
    }
}

#[test]
fn a_statement_ends_where_the_manual_says() {
    assert_eq!(statements("length 2..\nclosed"), ["length 2..", "closed"]);
    assert_eq!(statements("keep not\nclosed"), ["!keep not", "closed"]);
    assert_eq!(statements("block (1,\nend (2, 2)\nclosed"), ["!block (1,", "end (2, 2)", "closed"]);
    assert_eq!(statements("moves right,\nblock where a"), ["!moves right,", "block where a"]);
    assert_eq!(statements("keepx\nmust visitx\nno revisitsx"), ["!keepx", "!must visitx", "!no revisitsx"]);
    assert_eq!(statements("# nothing\n\n"), [""; 0]);
}

#[test]
fn only_a_final_in_order_of_a_visit_is_no_operator() {
    let kind = |text: &str| parse_dsl(text, &unlimited()).unwrap().statements.pop().unwrap().kind;
    for cells in ["a", "where a in order", "[a in order]", "where a sorted by if b then 1 else 2"] {
        assert!(matches!(kind(&format!("must visit {cells} in order")), StatementKind::Visit { ordered: true, .. }));
    }
    assert!(matches!(kind("must visit where a in order or b"), StatementKind::Visit { ordered: false, .. }));
    assert!(matches!(kind("must visit a in order\nkeep a in order"), StatementKind::Keep(_)));
}

#[test]
fn a_range_that_is_torn_in_two_breaks_its_statement() {
    assert_eq!(statements("grid x in 0..\n4, y in 0..4\nclosed"), ["!grid x in 0..", "!4, y in 0..4", "closed"]);
}

#[test]
fn a_byte_order_mark_is_no_mistake() {
    assert_eq!(statements("\u{FEFF}closed"), ["closed"]);
}

#[test]
fn a_window_may_end_anywhere_in_a_statement() {
    let tail = CONTINUED.join("\n");
    let most = WINDOW_TOKENS as usize / 2;
    for filler in most - 130..most {
        let found = statements(&format!("{}{tail}", "closed\n".repeat(filler)));
        assert_eq!(found[filler..], CONTINUED);
    }

    let long = format!("keep a{}", "\nand a".repeat(4 * most));
    assert_eq!(statements(&format!("closed\n{long}\nclosed")), ["closed", &long, "closed"]);
}

#[test]
fn what_statements_leave_open_does_not_add_up() {
    for (line, expected) in [("block where a", "block where a"), ("block ((1,", "!block ((1,")] {
        assert_eq!(statements(&format!("{line}\n").repeat(3_000)), [expected; 3_000]);
    }
}

#[test]
fn the_words_of_reports_are_those_of_the_grammar() {
    let grammar = include_str!("../../../grammar/ways.pest");
    let words_of = |rule: &str| {
        let (_, body) = grammar.split_once(&format!("\n{rule} = ")).unwrap();
        let quoted = body[..body.find('}').unwrap()].split('"').skip(1).step_by(2);
        quoted.collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(words_of("reserved"), RESERVED.into());
    assert_eq!(words_of("continuing_word"), CONTINUING.into());
    let operators = words_of("operator").into_iter().filter(|word| *word != "not");
    let asking =
        operators.chain(words_of("debris").into_iter().filter(|word| !"()[]".contains(word))).chain(["then", "else"]);
    assert_eq!(asking.collect::<std::collections::BTreeSet<_>>(), ASKING_FOR_MORE.into());
    assert_eq!(words_of("opening_word"), STATEMENTS.map(|(opening, _)| opening.split(' ').next().unwrap()).into());

    for (_, samples) in STATEMENTS.iter().filter(|(_, samples)| !samples.contains("\"\"\"")) {
        for sample in samples.split('`').skip(1).step_by(2) {
            assert_eq!(statements(sample), [sample]);
        }
    }
}
