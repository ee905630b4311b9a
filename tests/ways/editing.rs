//! Highlights, hovers, completions and renaming. A `|` in a text marks the cursor.

use std::fs;

use ways::{Analysis, Options};

use crate::support::{edited, files_below};

const HEAD: &str = "param n = 3\ngrid n by n\ntrack fuel = 5\nlet gap(a, b) = a - b\n";

fn at_the_cursor(name: &str, marked: &str) -> (String, Analysis, usize) {
    let text = marked.replace('|', "");
    let analysis = Analysis::new(name, &text, &Options::new());
    (text, analysis, marked.find('|').unwrap())
}

#[test]
fn a_word_is_coloured_by_what_it_is_there() {
    let text = "read end: 2 cells  # 길\nlet up = -1.5\nmust visit end in order\nmoves down, up if '#' +";
    let highlights = Analysis::new("a.ways", text, &Options::new()).highlights();
    let of = |wanted| {
        highlights
            .iter()
            .filter(|(_, class)| *class == wanted)
            .map(|(bytes, _)| &text[bytes.clone()])
            .collect::<Vec<_>>()
    };
    assert_eq!(of("keyword"), ["read", "cells", "let", "must", "visit", "in", "order", "moves", "if"]);
    assert_eq!(of("name"), ["end", "up", "end", "up"]);
    assert_eq!(of("builtin"), ["down"]);
    assert_eq!([of("number"), of("string"), of("comment")].concat(), ["2", "1.5", "'#'", "# 길"]);
    assert_eq!([of("operator"), of("punctuation")].concat(), ["=", "-", "+", ":", ","]);
}

#[test]
fn a_hover_gives_the_type_or_the_manual() {
    let cases = [
        ("moves right * |n", Some("`n`: an integer (a `param`)")),
        ("print \"{g|ap(1, 2)}\"", Some("`gap`: a function")),
        ("moves right\nkeep turns| < 2", Some("that change direction")),
        ("moves right\nkeep a|bs(row) < 2", Some("Here it is an integer.")),
        ("keep a|bs(row) <", Some("the absolute value")),
        ("must vi|sit (1, 1)", Some("`must visit CELLS in order`: every one")),
        ("moves right wei|ght 2", Some("`moves OFFSETS")),
        ("read w: 2 ce|lls", Some("a list of cells inside the grid")),
        ("block whe|re row == 1", Some("lists the grid's cells")),
        ("allow unu|sed", Some("is never used")),
        ("# cou|nt", None),
        ("keep unkn|own", None),
    ];
    for (line, expected) in cases {
        let (_, analysis, offset) = at_the_cursor("a.ways", &format!("{HEAD}{line}"));
        match (analysis.hover(offset), expected) {
            (Some((bytes, said)), Some(part)) => {
                assert!(said.contains(part) && bytes.start <= offset, "{line}: {said}")
            }
            (hover, expected) => assert_eq!((hover, expected), (None, None), "{line}"),
        }
    }
}

#[test]
fn completions_fit_the_place() {
    let cases: [(&str, &[&str], &[&str]); 16] = [
        ("|", &["moves", "must visit"], &["right", "n"]),
        ("mo|\nclosed", &["moves", "mod"], &["right"]),
        ("no |", &["revisits", "meetings"], &["moves"]),
        ("moves |", &["right", "n", "gap", "abs", "row"], &["moves", "a", "weight"]),
        ("moves right,\n  d|", &["down"], &["moves"]),
        ("moves right |", &["if", "weight", "set"], &["down", "over"]),
        ("moves right set |", &["fuel"], &["n"]),
        ("moves (k, 0) for k in 1..2 if |", &["k", "next"], &[]),
        ("let twice(z) = z + |1", &["z"], &["a"]),
        ("example with |", &["n"], &["fuel"]),
        ("read w: |", &["cells", "map", "n"], &["right"]),
        ("allow |", &["unused"], &["syntax"]),
        ("print \"a {c|}\"", &["count"], &[]),
        ("print \"a |\"", &[], &["count", "moves"]),
        ("# a |", &[], &["count", "moves"]),
        ("let |", &[], &["count", "moves"]),
    ];
    for (line, offered, withheld) in cases {
        let (_, analysis, offset) = at_the_cursor("a.ways", &format!("{HEAD}{line}"));
        let completions = analysis.completions(offset);
        let labels: Vec<_> = completions.iter().map(|completion| completion.label()).collect();
        assert!(offered.iter().all(|word| labels.contains(word)), "{line}: {labels:?}");
        assert!(!withheld.iter().any(|word| labels.contains(word)), "{line}: {labels:?}");
        assert!(completions.iter().filter(|it| it.kind() == "function").all(|it| !it.detail().is_empty()));
    }
}

fn rename(name: &str, marked: &str, new: &str) -> Result<String, String> {
    let (text, analysis, offset) = at_the_cursor(name, marked);
    analysis.rename(offset, new).map(|edits| edited(&text, &edits)).map_err(|error| error.reports()[0].to_string())
}

#[test]
fn renaming_reaches_every_use_and_no_other_word() {
    let spec = "param @ = 3  # n\ngrid @ by @\nmoves [(0, n) for n in 1..@]\n\
                print \"n {@}\"\nexample with @ = 2 gives \"n 2\"";
    let toml = "grid = '@ by @'\nmoves = 'right'\n[params]\n\"@\" = 3\n[[examples]]\nwith = { @ = 2 }\ngives = 0";
    for (name, text, new) in [("a.ways", spec, "변"), ("a.toml", toml, "side")] {
        assert_eq!(rename(name, &text.replacen('@', "|n", 1).replace('@', "n"), new), Ok(text.replace('@', new)));
    }
}

#[test]
fn renaming_refuses_what_would_change_the_spec() {
    let cases = [
        ("moves right * |n", "fuel", "declared already"),
        ("moves right * |n", "row", "declared already"),
        ("moves right * |n", "weight", "word of the language"),
        ("moves right * |n", "grid", "word of the language"),
        ("moves right * |n", "steps", "built-in"),
        ("moves right * |n", "abs", "built-in"),
        ("moves right * |n", "a b", "not a name"),
        ("moves right * |n", "", "not a name"),
        ("moves (k, |n) for k in 1..2", "k", "means something else"),
        ("moves (|j, k) for j in 1..2, k in 1..2", "k", "means something else"),
        ("moves |right", "east", "built in"),
        ("moves right |  # here", "a", "no declared name"),
        ("moves right * |n\nkeep n +", "m", "repaired"),
    ];
    for (line, new, reason) in cases {
        let refusal = rename("a.ways", &format!("{HEAD}{line}"), new).unwrap_err();
        assert!(refusal.contains(reason), "{line}, {new}: {refusal}");
    }
    assert!(rename("a.ways", "grid |x in 0..2, y in 0..2\nmoves up", "a").unwrap_err().contains("turn the grid"));
}

#[test]
fn a_text_that_is_half_typed_has_sound_places_at_every_offset() {
    let odd = "\u{FEFF}print \"😀{길\r\n'\\\rmap a \"\"\"\n#".to_owned();
    let files = files_below("tests/conformance/text", &["ways"])
        .into_iter()
        .chain(files_below("tests/conformance/toml", &["toml"]));
    let texts = files.step_by(4).map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap()));
    for (name, whole) in texts.chain([("a.ways".to_owned(), odd)]) {
        for end in (0..=whole.len()).rev().step_by(7).filter(|end| whole.is_char_boundary(*end)) {
            let text = &whole[..end];
            let analysis = Analysis::new(&name, text, &Options::new());
            let mut places: Vec<_> = analysis.highlights().into_iter().map(|(bytes, _)| bytes).collect();
            assert!(places.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text}");

            for offset in [end.saturating_sub(1), end, end + 1, end / 2] {
                assert!(analysis.completions(offset).iter().all(|completion| !completion.label().is_empty()));
                places.extend(analysis.hover(offset).map(|(bytes, _)| bytes));
                places.extend(analysis.rename(offset, "z9").unwrap_or_default().iter().map(|edit| edit.bytes()));
            }
            let repairs = analysis.reports().iter().flat_map(|report| report.repairs());
            places.extend(repairs.flat_map(|repair| repair.edits()).map(|edit| edit.bytes()));
            assert!(places.into_iter().all(|bytes| text.get(bytes).is_some()), "{text}");
        }
    }
}
