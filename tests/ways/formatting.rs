//! The one layout: `Analysis::format`, and `ways fmt`.

use std::fs;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};
use ways::{Analysis, Node, Options};

use crate::support::{Folder, files_below, repository};

const UNTIDY: &str = "grid 3  by 3\nmoves right,down # 길\n";
const TIDY: &str = "grid 3 by 3\nmoves right, down  # 길\n";

fn analyse(text: &str) -> Analysis {
    Analysis::new("a.ways", text, &Options::new())
}

fn format(text: &str) -> String {
    analyse(text).format().unwrap_or_else(|error| panic!("{error}"))
}

/// The tree without its white space. A raw text stands as its words, since its indentation may change.
fn outline(node: Node, text: &str) -> String {
    let written = &text[node.bytes()];
    match node.kind().as_str() {
        "blank" | "line_end" => String::new(),
        "raw_text" => written.replace("\"\"\"", " ").split_whitespace().collect::<Vec<_>>().join(" "),
        kind if node.children().next().is_none() => format!("{kind}:{} ", written.trim_end()),
        kind => format!("{kind}({})", node.children().map(|child| outline(child, text)).collect::<String>()),
    }
}

/// The same spec with other blanks between its tokens, around its lines and in its empty lines.
fn scramble(analysis: &Analysis, text: &str, random: &mut Pcg64) -> String {
    let mut blanks = || ["", " ", "   ", "\t", " \u{a0}"][random.random_range(0..5)];
    let mut scrambled = String::new();
    let leaves: Vec<_> = analysis.tree().leaves().map(|leaf| &text[leaf.bytes()]).collect();
    for (place, leaf) in leaves.iter().enumerate() {
        let is_by_a_mark = |other: Option<&&str>| other.is_some_and(|other| [",", "=", "+", "*", "\n"].contains(other));
        match leaf.trim_matches(' ') {
            "" if is_by_a_mark(leaves.get(place.wrapping_sub(1))) || is_by_a_mark(leaves.get(place + 1)) => {}
            // A blank there would make a statement of a call that begins a line.
            "(" => scrambled.push_str(leaf),
            "\n" if scrambled.trim_end_matches([' ', '\t', '\u{a0}']).ends_with('\n') => scrambled.push_str("\n \n"),
            _ => scrambled.extend([blanks(), leaf]),
        }
    }
    scrambled
}

fn example_texts(analysis: &Analysis) -> Vec<(String, String)> {
    let examples = analysis.spec().map(|spec| spec.examples()).unwrap_or_default();
    examples.iter().map(|example| (example.input().to_owned(), example.expected().to_owned())).collect()
}

#[test]
fn every_spec_keeps_its_tree_and_has_one_layout_however_it_is_spaced() {
    let mut random = Pcg64::seed_from_u64(1);
    for path in files_below("specs", &["ways"]).into_iter().chain(files_below("tests/conformance", &["ways"])) {
        let (name, text) = (path.display(), fs::read_to_string(&path).unwrap());
        let before = analyse(&text);
        let formatted = before.format().unwrap();
        let after = analyse(&formatted);
        assert_eq!(outline(after.tree(), &formatted), outline(before.tree(), &text), "{name}");
        assert_eq!(example_texts(&after), example_texts(&before), "{name}");
        assert_eq!(after.spec().is_some(), before.spec().is_some(), "{name}");
        assert_eq!(after.format().unwrap(), formatted, "{name}");
        assert_eq!(format(&scramble(&before, &text, &mut random)), formatted, "{name}");
    }
}

#[test]
fn the_built_in_specs_are_formatted() {
    let run = Folder::new().ways(&["fmt", "--check", repository("specs").to_str().unwrap()]);
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn the_layout_is_that_of_the_manual() {
    let cases = [
        ("", ""),
        (" \n\n", ""),
        ("\n\n  #a  \n\n\n\tclosed#b", "#a\n\nclosed  #b\n"),
        ("grid x in - 1 .. n-1 ,y in 0 ..  wrapping,z in .. 3", "grid x in -1..n - 1, y in 0.. wrapping, z in ..3\n"),
        ("let f ( a,b )=a ^ - b*- ( a ) [ 1 ]- -1", "let f(a, b) = a^-b * -(a)[1] - -1\n"),
        ("read a :( n+1 )ints in[ 1,2, ]", "read a: (n + 1) ints in [1, 2,]\n"),
        ("start(1,1)\nkeep not(a)and b not   in[ ]", "start (1, 1)\nkeep not (a) and b not in []\n"),
        (
            "moves a,\n\n# why\n b\n\n        if c\n # next\nclosed",
            "moves a,\n    # why\n    b\n    if c\n# next\nclosed\n",
        ),
        (
            "block [ # all\n(1,\n2),f([\n3\n]),\n  ]",
            "block [  # all\n    (1,\n        2), f([\n            3\n        ]),\n]\n",
        ),
        ("map a \"\"\" \n#.\n\n .#\"\"\"", "map a \"\"\"\n    #.\n\n     .#\n    \"\"\"\n"),
        ("print \"{ a+b }\" ,\"\"\"a\n  b\"\"\"", "print \"{ a+b }\", \"\"\"a\n  b\"\"\"\n"),
        ("\u{FEFF} closed\r\nmap a \"\"\"\n.\r\"\"\"", "\u{FEFF}closed\r\nmap a \"\"\"\r\n    .\r\n    \"\"\"\r\n"),
    ];
    for (text, expected) in cases {
        assert_eq!(format(text), expected);
        assert_eq!(format(expected), expected);
    }
}

#[test]
fn a_raw_text_keeps_its_value() {
    let mut random = Pcg64::seed_from_u64(2);
    for _ in 0..300 {
        let pieces = ["\n", "\n", "\r\n", " ", "  ", "\t", "#", "길"];
        let raw: String =
            (0..random.random_range(0..12)).map(|_| pieces[random.random_range(0..pieces.len())]).collect();
        let before = analyse(&format!("grid 1 by 1\nmoves right\nexample \"\"\"{raw}\"\"\" gives \"1\""));
        let formatted = before.format().unwrap();
        let after = analyse(&formatted);
        assert_eq!(after.spec().unwrap().examples()[0].input(), example_texts(&before)[0].0, "{raw:?}");
        assert_eq!(after.format().unwrap(), formatted, "{raw:?}");
    }
}

#[test]
fn a_folder_is_formatted_but_for_its_broken_specs_and_other_files() {
    let broken = "grid 3  by 3\nmoves right,, down\n";
    let folder = Folder::new().with("d/a.ways", broken).with("d/e/b.ways", UNTIDY).with("d/Cargo.toml", "a =  1");
    let read = |name| fs::read_to_string(folder.path(name)).unwrap();

    let checked = folder.ways(&["fmt", "--check", "d", "--json"]);
    let object: Value = serde_json::from_str(&checked.stdout).unwrap();
    assert_eq!((checked.status, read("d/e/b.ways").as_str()), (Some(1), UNTIDY));
    assert_eq!((&object["files"][0]["formatted"], &object["files"][1]["formatted"]), (&json!(null), &json!(false)));
    assert_eq!(object["reports"][1]["code"], "ways::unformatted");
    assert_eq!(object["reports"][1]["labels"][0]["column"], 8);

    let run = folder.ways(&["fmt", "d"]);
    assert!(run.status == Some(1) && run.stdout.is_empty() && run.stderr.contains("ways::syntax"), "{run:?}");
    assert_eq!([read("d/a.ways"), read("d/e/b.ways"), read("d/Cargo.toml")], [broken, TIDY, "a =  1"]);
    assert_eq!(folder.ways(&["fmt", "--check", "d/e"]).answer(), "");
    assert_eq!(folder.ways(&["fmt", "absent.ways"]).status, Some(2));
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = Folder::new();
    assert_eq!(folder.ways_with_stdin(&["fmt", "-"], UNTIDY).stdout, TIDY);
    assert_eq!(folder.ways_with_stdin(&["fmt", "-"], TIDY).stdout, TIDY);
    assert_eq!(folder.ways_with_stdin(&["fmt", "-"], "keep  unknown").stdout, "keep unknown\n");
    let object: Value = serde_json::from_str(&folder.ways_with_stdin(&["fmt", "-", "--json"], UNTIDY).stdout).unwrap();
    assert_eq!(object["text"], TIDY);
    for (arguments, text) in [(&["fmt", "-"][..], "grid ("), (&["fmt", "--check", "-"], UNTIDY)] {
        let run = folder.ways_with_stdin(arguments, text);
        assert_eq!((run.status, run.stdout.as_str()), (Some(1), ""));
    }
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::new().with("a.ways", encode(UNTIDY));
        folder.ways(&["fmt", "a.ways"]).answer();
        assert_eq!(fs::read(folder.path("a.ways")).unwrap(), encode(TIDY));
    }

    let folder = Folder::new().with("a.ways", b"closed  # \xB1\xE6").with("a.toml", "grid=[3,3]\nmoves='right'");
    assert!(folder.ways(&["fmt", "a.ways"]).stderr.contains("ways::encoding"));
    assert!(folder.ways(&["fmt", "a.toml"]).stderr.contains("stays as it is"));
    assert_eq!(fs::read(folder.path("a.ways")).unwrap(), b"closed  # \xB1\xE6");
    assert_eq!(fs::read(folder.path("a.toml")).unwrap(), b"grid=[3,3]\nmoves='right'");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new().with("script", UNTIDY).with("locked.ways", UNTIDY).with("tidy.ways", TIDY);
    for (name, mode) in [("script", 0o755), ("locked.ways", 0o444), ("tidy.ways", 0o444)] {
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    symlink("script", folder.path("link.ways")).unwrap();
    symlink(".", folder.path("loop")).unwrap();

    let run = folder.ways(&["fmt", "."]);
    assert!(run.status == Some(2) && run.stderr.matches("read-only").count() == 1, "{run:?}");
    assert!(folder.path("link.ways").is_symlink());
    assert_eq!(fs::metadata(folder.path("script")).unwrap().permissions().mode() & 0o777, 0o755);
    assert_eq!(["script", "locked.ways"].map(|name| fs::read_to_string(folder.path(name)).unwrap()), [TIDY, UNTIDY]);
}
