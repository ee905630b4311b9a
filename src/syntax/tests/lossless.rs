//! The syntax tree holds every byte of a text, in the node where a tool would look for it.

use super::super::matcher::Rule;
use super::super::{Form, Node, parse_losslessly};
use super::{repository_specs, unlimited};
use crate::host::Budget;

fn is_trivia(node: Node) -> bool {
    matches!(node.rule(), Rule::blank | Rule::line_end | Rule::COMMENT)
}

/// Children fill their parent exactly, and only the root begins or ends with trivia.
fn assert_tiled(node: Node) {
    let children: Vec<_> = node.children().collect();
    let (Some(&first), Some(&last)) = (children.first(), children.last()) else { return };
    assert_eq!(first.bytes().start..last.bytes().end, node.bytes());
    assert!(children.windows(2).all(|pair| pair[0].bytes().end == pair[1].bytes().start));
    assert!(node.rule() == Rule::spec || !is_trivia(first) && !is_trivia(last));
    children.into_iter().for_each(assert_tiled);
}

/// Gives the rule of each leaf that is not trivia, and the number of mistakes.
fn assert_lossless(text: &str, form: Form, budget: &Budget) -> (Vec<Rule>, usize) {
    let (parsed, tree) = parse_losslessly(text, form, budget);
    assert_eq!(tree.root().leaves().map(|leaf| &text[leaf.bytes()]).collect::<String>(), text);
    assert_tiled(tree.root());
    (tree.root().leaves().filter(|leaf| !is_trivia(*leaf)).map(Node::rule).collect(), parsed.mistakes.len())
}

#[test]
fn every_spec_is_kept_however_it_is_saved() {
    for (name, text) in repository_specs() {
        let (form, text) = (Form::of_file(&name), text.replace("\r\n", "\n"));
        let plain = assert_lossless(&text, form, &unlimited());
        for line_end in ["\r\n", "\r"] {
            let saved = format!("# 길 찾기 🧭\n{text}\n# 끝 🏁").replace('\n', line_end);
            assert_eq!(assert_lossless(&saved, form, &unlimited()), plain, "{name}");
        }
    }
}

#[test]
fn mistakes_and_limits_lose_nothing() {
    for line in include_str!("dsl_mistakes.txt").lines() {
        assert_lossless(&format!("let 길 = '🧭'\r\n{}\r\n", line.replace('⏎', "\r\n")), Form::Dsl, &unlimited());
    }
    assert_eq!(assert_lossless(&format!("closed\nkeep {}", "(".repeat(300)), Form::Dsl, &unlimited()).1, 1);

    let long = "block (1, 2) # a wall\n".repeat(2_000);
    for memory in (1..8).map(|step| step * 200_000) {
        assert_eq!(assert_lossless(&long, Form::Dsl, &Budget::new(None, memory, 1)).1, 1);
    }
}

fn outline(node: Node, text: &str) -> String {
    let children = node.children().filter(|child| child.rule() != Rule::blank);
    let children: Vec<_> = children.map(|child| outline(child, text)).collect();
    if children.is_empty() {
        text[node.bytes()].to_owned()
    } else {
        format!("{:?}<{}>", node.rule(), children.join(" "))
    }
}

#[test]
fn spellings_parentheses_and_comments_keep_their_places() {
    let text = "grid (1_000) by 1e3 # 격자\r\nblock 길, # 🧱\r\n  '\\t'\r\nkeep )";
    let (_, tree) = parse_losslessly(text, Form::Dsl, &unlimited());
    assert_eq!(
        outline(tree.root(), text),
        "spec<grid_statement<grid expression<group<( expression<1_000> )>> by expression<1e3>> # 격자 \r\n \
         block_statement<block expressions<expression<길> , # 🧱 \r\n expression<'\\t'>>> \r\n \
         broken_statement<keep )>>"
    );
}
