//! The rows of the tables in `docs/language.md`, so that an editor says what the manual says.

use std::sync::LazyLock;

const MANUAL: &str = include_str!("../../../docs/language.md");

/// What a table lists, by the head of its first column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Topic {
    Statement,
    BuiltIn,
    Operator,
    ReadKind,
    Warning,
}

struct Row {
    topic: Topic,
    /// One or more pieces of code, each in backquotes.
    forms: &'static str,
    meaning: &'static str,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let (mut rows, mut topic) = (Vec::new(), None);
    for line in MANUAL.lines().filter(|line| !line.starts_with("|-")) {
        let cells = line.strip_prefix("| ").and_then(|cells| cells.strip_suffix(" |")?.split_once(" | "));
        match cells {
            Some((forms, meaning)) if forms.starts_with('`') => {
                rows.extend(topic.map(|topic| Row { topic, forms, meaning }));
            }
            Some((head, _)) => topic = Topic::of_table(head),
            None => {}
        }
    }
    rows
});

impl Topic {
    fn of_table(head: &str) -> Option<Self> {
        Some(match head {
            "statement" => Self::Statement,
            "name" | "fact" | "result" | "function" => Self::BuiltIn,
            "form" => Self::Operator,
            "item" => Self::ReadKind,
            "code" => Self::Warning,
            _ => return None,
        })
    }
}

impl Row {
    fn is_about(&self, words: &str) -> bool {
        let is_in_a_word = |c: char| c.is_alphanumeric() || c == '_';
        self.forms.split('`').skip(1).step_by(2).any(|form| match self.topic {
            Topic::ReadKind => form.split(|c| !is_in_a_word(c)).any(|word| word == words),
            _ => form.trim_start_matches("… ").strip_prefix(words).is_some_and(|rest| !rest.starts_with(is_in_a_word)),
        })
    }
}

/// The rows on these words, each as a paragraph of Markdown that also reads well as plain text.
pub(super) fn paragraphs(topic: Topic, words: &str) -> impl Iterator<Item = String> {
    let rows = ROWS.iter().filter(move |row| row.topic == topic && row.is_about(words));
    rows.map(|row| format!("{}: {}", row.forms, row.meaning.replace("**", "")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{BUILT_IN_NAMES, function_names};
    use crate::diagnostic::{Class, Code};
    use crate::syntax::READ_KINDS;
    use crate::syntax::words::STATEMENTS;

    #[test]
    fn the_manual_has_a_row_for_every_word() {
        let warnings = Code::ALL.iter().filter(|code| code.class() == Class::Warning).map(|code| code.name());
        // These two come from commands, and not from a spec.
        let warnings = warnings.filter(|name| !["unreached_bound", "wrong_passes"].contains(name));
        let topics: [(Topic, Vec<&str>); 4] = [
            (Topic::Statement, STATEMENTS.map(|(opening, _)| opening).into()),
            (Topic::BuiltIn, function_names().chain(BUILT_IN_NAMES).collect()),
            (Topic::ReadKind, READ_KINDS.into()),
            (Topic::Warning, warnings.collect()),
        ];
        for (topic, words) in topics {
            for word in words {
                let text: String = paragraphs(topic, word).collect();
                assert!(text.contains(word) && !text.contains("]("), "{topic:?} `{word}`: {text}");
            }
        }
    }
}
