//! The rewrites that an engine asks for: each is named when it applies, and can be left out.

use ways::{Options, REWRITES, Spec};

use crate::support::Folder;

/// A rewrite, the engine that asks for it, and a spec to which it applies.
const CASES: &[(&str, &str, &str)] = &[
    (
        "invariants",
        "sweep",
        "grid 7 by 8\ntrack twin = (1, 1)\n\
         moves own for own in [right, down], other in [right, down] set twin = twin + other\n\
         keep twin[1] <= 7 and twin[2] <= 8 and twin[1] * twin[2] != 6\n",
    ),
    ("running_sums", "sweep", "grid 9 by 11\nslide right, down\nblock (3, 4), (5, 9)\n"),
    ("running_sums", "sweep", "grid 3 by 90\nmoves right * k for k in 1..41\nmoves down\nblock (2, 30)\n"),
    ("lumping", "power", "grid 8 by 9\nstart (2, 3)\nend (5, 3)\nslide orthogonal\nlength 7\n"),
    ("lumping", "power", "grid row in 1..3, col in 1..8 wrapping\nmoves king\nlength 9\nend where row == 3\n"),
];

#[test]
fn each_keeps_the_answer_and_can_be_left_out() {
    for &(rewrite, engine, text) in CASES {
        let spec = Spec::parse("a.ways", text).unwrap_or_else(|error| panic!("{error}"));
        let run = |options: Options| spec.run("", &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let with = run(Options::new().engine(engine));
        let without = run(Options::new().engine(engine).without_rewrite(rewrite));
        let by_graph = run(Options::new().engine("graph").without_rewrite(rewrite));

        assert!(REWRITES.contains(&rewrite) && with.rewrites().contains(&rewrite), "{text}");
        assert!(!without.rewrites().contains(&rewrite), "{text}");
        assert_eq!([with.lines(), without.lines()], [by_graph.lines(); 2], "{text}");
    }
}

#[test]
fn explain_names_those_of_the_chosen_engine() {
    for &(rewrite, engine, text) in CASES {
        let folder = Folder::new().with("a.ways", text);
        let is_named = |engine| folder.ways(&["explain", "a.ways", "--engine", engine]).stdout.contains(rewrite);
        assert!(is_named(engine), "{text}");
        // That is the only one which `graph` asks for too.
        assert!(rewrite == "running_sums" || !is_named("graph"), "{text}");
    }
}
