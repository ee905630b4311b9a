//! What the fuzz targets do with a text. The mutation test does the same.

use std::sync::LazyLock;
use std::time::Duration;

use ways::{Answer, Error, Options, Spec};

/// The `read`s of a spec, and an input that they accept. Between them they take every kind of item.
pub const READERS: [(&str, &str); 12] = [
    ("read a: layer, k", "[[1, -2, 300], [4, 5, 6]] 7"),
    ("read a: layer", "1,2,3\r\n4,5,70000\r\n"),
    ("read a: map of \".#é\", w: word", "..#\n.é.\n\nword"),
    ("read a: map", "[[\".\", \"\\u0023\"], ['.', '.']]"),
    ("read a: digits, t: rows by 2 ints in 0..9", "012\n345\n\n1 2 3 4"),
    ("read N, M\ngrid N by M\nread a: layer in 0..9, b: map", "2 3\n1 2 3\n4 5 6\n[\"..#\", \"...\"]"),
    ("read N, K\ngrid N by N\nread a: K distinct cells, e: edges\nblock a, e", "3 2\n1 2\n3 1\n2 2 2 3"),
    ("grid 3 by 3\nread a: cells, b: ints, c: cell", "[(1, 2), (2, 2)], [4; 5], 3 3"),
    ("grid 3 by 3\nread K, a: K entries in -9..9, b: K entries of \"RD\"", "2  1 1 5  1 1 -9  2 2 R  1,3,D"),
    ("read T\nrepeat T\nread N in 1..9\nassume N != T\ngrid N by N\nread a: digits", "3  1 7  2 01 10  1 0"),
    ("repeat\nread N in 1..9, P\nuntil N == 0\ngrid N by N\nmod P", "3 5\n2 1\n0 0 end"),
    ("repeat\nread a: map", "..\n.#\n\n[\"...\"]\n"),
];

/// How a text fared.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Answered,
    Mistake,
    /// A damaged number can ask for any amount of work, so a run may be cut short. That shows nothing either way.
    Limit,
}

/// Loads a spec and, if it has no mistake, runs its first example.
pub fn spec(name: &str, text: &str) -> Verdict {
    judge(Spec::parse(name, text).and_then(|spec| match spec.examples().first() {
        Some(example) => spec.run_example(example, &options()),
        None => spec.run("", &options()),
    }))
}

/// Gives the text to one of the [`READERS`]. Their second round does without bounds.
pub fn input(reader: usize, text: &str) -> Verdict {
    static SPECS: LazyLock<[Spec; READERS.len()]> = LazyLock::new(|| {
        READERS.map(|(reads, _)| Spec::parse("spec.ways", &format!("{reads}\nmoves right, down")).unwrap())
    });
    let options = if reader / READERS.len() % 2 == 1 { options().no_bounds() } else { options() };
    judge(SPECS[reader % READERS.len()].run(text, &options))
}

fn options() -> Options {
    Options::new().threads(1).timeout(Duration::from_millis(250)).max_memory(8 << 20)
}

/// Renders every report, because a wrong span shows only then.
fn judge(outcome: Result<Answer, Error>) -> Verdict {
    let reports = outcome.as_ref().map_or_else(Error::reports, Answer::warnings);
    assert!(outcome.is_ok() || !reports.is_empty());
    for report in reports.iter().take(10) {
        let text = report.render(false);
        assert!(
            text.contains("ways::") && !text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')),
            "{text:?}"
        );
    }

    match outcome {
        Ok(_) => Verdict::Answered,
        Err(error) if error.is_limit() => Verdict::Limit,
        Err(_) => Verdict::Mistake,
    }
}
