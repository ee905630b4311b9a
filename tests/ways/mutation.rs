//! Damaged specs and inputs get an answer or a report. The targets in `tests/fuzz` search further.

use std::fs;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::exercise::{self, READERS, Verdict};
use crate::support::{Folder, Run, files_below};

const PIECES: [&str; 32] = [
    "(",
    ")",
    "[",
    "]",
    "\"",
    "'",
    "\"\"\"",
    "\\",
    ",",
    ";",
    "\n",
    "\r",
    " ",
    "..",
    "-",
    "0",
    "9",
    "=",
    "{",
    "}",
    "#",
    "é",
    "\0",
    "\u{FEFF}",
    "9223372036854775807",
    "1e18",
    " where ",
    " if ",
    " in ",
    " for ",
    "^",
    "1,000",
];

/// Replaces a few short stretches by nothing, by an awkward piece, or by another stretch of the text.
fn mutated(text: &str, rng: &mut Pcg64Mcg) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    for _ in 0..rng.random_range(1..=3) {
        let mut stretch = |most: usize| {
            let start = rng.random_range(0..=characters.len());
            start..characters.len().min(start + rng.random_range(0..=most))
        };
        let (old, copied) = (stretch(3), stretch(20));
        let new = match rng.random_range(0..4) {
            0 => Vec::new(),
            1 => characters[copied].to_vec(),
            _ => PIECES.choose(rng).unwrap().chars().collect(),
        };
        characters.splice(old, new);
    }
    String::from_iter(characters)
}

/// Asserts that the damage is neither always fatal nor always harmless.
fn survives(rounds: usize, mut damage: impl FnMut(&mut Pcg64Mcg) -> Verdict) {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let verdicts: Vec<Verdict> = (0..rounds).map(|_| damage(&mut rng)).collect();
    let count = |wanted| verdicts.iter().filter(|verdict| **verdict == wanted).count();
    let (answered, mistaken) = (count(Verdict::Answered), count(Verdict::Mistake));
    assert!(answered >= rounds / 20 && mistaken >= rounds / 4, "of {rounds}: {answered} answers, {mistaken} mistakes");
}

#[test]
fn damaged_specs() {
    for (extension, rounds) in [("ways", 1000), ("toml", 500)] {
        let files = files_below("tests/conformance", &[extension]);
        let texts: Vec<_> = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        survives(rounds, |rng| exercise::spec(&format!("spec.{extension}"), &mutated(texts.choose(rng).unwrap(), rng)));
    }
}

#[test]
fn damaged_inputs() {
    survives(2000, |rng| {
        let reader = rng.random_range(0..2 * READERS.len());
        exercise::input(reader, &mutated(READERS[reader % READERS.len()].1, rng))
    });
}

/// The library takes text, so bytes that are no text go through the binary.
#[test]
fn damaged_encodings() {
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    for (reads, input) in READERS {
        let mut folder = Folder::new().with("spec.ways", format!("{reads}\nmoves right, down"));
        assert!(!folder.ways_with_stdin(&["run", "spec.ways"], input).answer().is_empty());
        let names: Vec<_> = (0..10).map(|index| index.to_string()).collect();
        for name in &names {
            let wide = format!("\u{FEFF}{input}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            let mut bytes: Vec<u8> = if rng.random() { wide } else { input.into() };
            bytes.insert(rng.random_range(0..=bytes.len()), rng.random_range(0x80..=0xFF));
            folder = folder.with(name, bytes);
        }
        let run = Run::from(folder.command(&["check", "spec.ways", "--input"]).args(names).output().unwrap());
        assert!(run.status == Some(1) && run.stderr.contains("ways::encoding"), "{run:?}");
    }
}
