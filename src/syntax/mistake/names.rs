//! Words that cannot be a name, or a warning's code.

use super::ErrorContext;
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::Kind;
use crate::syntax::matcher::Rule;
use crate::syntax::syntax_error;
use crate::syntax::words::is_reserved;

const TYPES: [&str; 8] = ["mut", "int", "long", "integer", "auto", "bool", "char", "const"];

pub(super) fn malformed(context: &ErrorContext) -> Option<Diagnostic> {
    let found = context.found?;
    if context.opening == "allow" && (matches!(found.text, "::" | "-") || found.kind == Kind::Quoted) {
        let report = context.report("`allow` takes the bare name of a code", "unexpected");
        let report = report.help("for `ways::no_paths`, write `allow no_paths`");
        return Some(match found.text {
            "::" => report.replace(context.span_back().to(context.span()), ""),
            "-" => report.write("_"),
            quoted => report.write(quoted.trim_matches(['"', '\'']).trim_start_matches("ways::")),
        });
    }
    let name = *context.earlier.first().filter(|_| context.expects(Rule::equals) || context.expects(Rule::colon))?;
    if found.is_name() && TYPES.contains(&name.text) {
        let report =
            syntax_error(format!("a name needs no `{}` before it", name.text), context.span_of(name), "remove this");
        return Some(
            report.help("its type follows from its value; one that changes along the path is a `track`").remove(),
        );
    }
    let rest = match found.text {
        "-" | "." => context.next.filter(|next| next.kind == Kind::Word)?,
        _ => Some(found).filter(|word| word.is_name() && context.next_text() == "=")?,
    };
    let span = context.span_of(name).to(context.span_of(rest));
    let joined = format!("{}_{}", name.text, rest.text);
    Some(
        syntax_error("a name is one word of letters, digits and `_`", span, "expected one name")
            .help(format!("write `{joined}`"))
            .write(&*joined),
    )
}

pub(super) fn reserved(context: &ErrorContext) -> Option<Diagnostic> {
    let word = context.text();
    let only_a_name =
        [Rule::name, Rule::item].into_iter().any(|rule| context.expects(rule)) && !context.expects_a_value();
    let as_a_name = matches!(context.next_text(), "" | "," | "=" | ":" | "in" | ")" | "]")
        || only_a_name && context.next_text() == "("
        || context
            .next
            .is_some_and(|next| next.asks_for_more() && next.text != "-" || next.kind == Kind::Quoted && only_a_name);
    (is_reserved(word) && as_a_name && (only_a_name || context.expects_a_value() && !context.follows_a_value())).then(
        || {
            let other = if word == "weight" { "cost".to_owned() } else { format!("my_{word}") };
            context
                .report(format!("`{word}` is a word of the language, so it cannot be a name"), "expected a name")
                .help(format!("choose another name, such as `{other}`"))
        },
    )
}
