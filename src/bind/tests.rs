//! The fast path and the careful reader must agree, wherever the buffer happens to end.

use std::io::Read;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Cases, Input};
use crate::check::model::Model;
use crate::diagnostic::{Code, Fallible};
use crate::expr::{Op, Storage};
use crate::host::Budget;

/// Gives at most `piece` bytes a call. With pieces of one byte, nothing is ever taken by the fast path.
struct Trickle<'a> {
    bytes: &'a [u8],
    piece: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let most = into.len().min(self.piece);
        self.bytes.read(&mut into[..most])
    }
}

fn budget() -> Budget {
    Budget::new(None, 1 << 30, 1)
}

fn model(spec: &str) -> Model {
    crate::check::check(&crate::syntax::parse_dsl(spec, &budget()).unwrap(), &[], &budget()).unwrap()
}

/// The values of the layer or list that the spec's `keep` looks into, how a layer is stored, and the warnings.
fn read(model: &Model, input: &str, piece: usize, portable: bool) -> Fallible<(Vec<i64>, &'static str, Vec<String>)> {
    let mut budget = budget();
    budget.overrides.portable = portable;
    let size = portable.then_some(input.len() as u64);
    let input = Input { name: "input".into(), bytes: Box::new(Trickle { bytes: input.as_bytes(), piece }), size };
    let mut warnings = Vec::new();
    let puzzle = Cases::new(model, input, true, &budget).next_case(&mut warnings)?.unwrap();
    let warnings = warnings.iter().map(|warning| warning.message.clone()).collect();

    let item = &puzzle.rules.keeps[0].condition.args[0];
    let Op::Layer(layer) = &item.op else {
        let Some(crate::expr::Value::List(list)) = item.args[0].as_constant() else { panic!("{item:?}") };
        return Ok((list.iter().flat_map(|element| element.coordinates()).collect(), "list", warnings));
    };
    let values: Vec<_> = (0..layer.region.cells()).map(|at| layer.get(&layer.region.cell_at(at)).unwrap()).collect();
    assert_eq!(layer.bounds, (*values.iter().min().unwrap(), *values.iter().max().unwrap()));
    let form = match layer.storage {
        Storage::Bits { .. } => "bits",
        Storage::Bytes { .. } => "bytes",
        Storage::Narrow(_) => "narrow",
        _ => "wide",
    };
    Ok((values, form, warnings))
}

const WAYS: [(usize, bool); 5] = [(1, false), (67, true), (1000, false), (usize::MAX, false), (usize::MAX, true)];

/// A spec, an input in one of many layouts, and the values in it.
fn random_case(rng: &mut Pcg64Mcg) -> (String, String, Vec<i64>) {
    let letters = |text: &str| text.chars().map(|letter| letter as i64).collect::<Vec<_>>();
    let (kind, pool): (&str, Vec<i64>) = match rng.random_range(0..14) {
        0 => ("map of \".#\"", letters(".#")),
        1 => ("map", letters(".#SE~!")),
        2 => ("map of \"ab.·z\"", letters("ab.·z")),
        3 => ("digits", vec![0, 1]),
        4 => ("digits", (0..10).collect()),
        5 => ("layer in 0..9", (0..10).collect()),
        6 => ("layer", vec![0, 1]),
        7 => ("layer in -200..50", vec![3, 4, 5, 6, -200, 50]),
        8 => ("layer", vec![7, 10, 255, 0, -1, 256]),
        9 => ("layer", vec![1, 9_999_999, 10_000_000, -123_456_789, i32::MAX.into()]),
        10 => ("layer", vec![5, 10_i64.pow(18) - 1, 10_i64.pow(18), i64::MAX, i64::MIN]),
        11 => ("cells", (1..40).collect()),
        _ => ("ints", vec![0, 12, -345, 12_345_678, i64::MAX]),
    };

    let (rows, columns) = (2 * rng.random_range(1..4), rng.random_range(1..300));
    let common = rng.random_range(1..=pool.len());
    let values: Vec<i64> = (0..rows * columns)
        .map(|_| if rng.random_ratio(1, 200) { &pool[..] } else { &pool[..common] }.choose(rng).copied().unwrap())
        .collect();

    let gaps: &[&str] =
        if kind.starts_with(['m', 'd']) { &["", "", " ", "\t", "  "] } else { &[" ", " ", ",", ", ", ";"] };
    let (gap, end) = (gaps.choose(rng).unwrap(), ["\n", "\r\n", "\r", " \n"].choose(rng).unwrap());
    let show = |value: &i64| match kind.starts_with('m') {
        true => char::from_u32(*value as u32).unwrap().to_string(),
        false => value.to_string(),
    };
    let lines: Vec<_> = values.chunks(columns).map(|row| row.iter().map(show).collect::<Vec<_>>().join(gap)).collect();

    let spec = match kind {
        "cells" | "ints" => format!("grid 39 by 39\nread a: {kind}\nkeep a[row] == a[col]"),
        _ if rng.random() => format!("read a: {kind}\nkeep a == a[origin]"),
        _ => format!("grid {rows} by {columns}\nread a: {kind}\nkeep a == a[origin]"),
    };
    (spec + "\nmoves right", lines.join(end) + if rng.random() { end } else { "" }, values)
}

#[test]
fn every_layout_gives_the_values_that_were_written() {
    let (mut rng, mut forms) = (Pcg64Mcg::seed_from_u64(1), std::collections::BTreeSet::new());
    for _ in 0..600 {
        let (spec, input, values) = random_case(&mut rng);
        let model = model(&spec);
        for (piece, portable) in WAYS {
            let (found, form, _) = read(&model, &input, piece, portable).unwrap();
            assert_eq!(found, values, "{spec}\n{input}");
            forms.insert(form);
        }
    }
    assert_eq!(Vec::from_iter(forms), ["bits", "bytes", "list", "narrow", "wide"]);
}

#[test]
fn damaged_input_gets_the_same_verdict_either_way() {
    let (mut rng, mut refused) = (Pcg64Mcg::seed_from_u64(2), 0);
    for _ in 0..1200 {
        let (spec, input, _) = random_case(&mut rng);
        let mut characters: Vec<_> = input.chars().collect();
        let at = rng.random_range(0..characters.len());
        let damage = "09-,; \t\nx#:/[]\".\0é".chars().choose(&mut rng);
        characters.splice(at..at + rng.random_range(0..=1), damage.filter(|_| rng.random_ratio(7, 8)));
        let (model, input) = (model(&spec), String::from_iter(characters));
        let verdicts = WAYS.map(|(piece, portable)| {
            read(&model, &input, piece, portable)
                .map(|(values, _, warnings)| (values, warnings))
                .map_err(|it| it.message.clone())
        });
        assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{spec}\n{input}\n{verdicts:?}");
        refused += usize::from(verdicts[0].is_err());
    }
    assert!((300..1100).contains(&refused), "{refused}");
}

#[test]
fn a_mistake_far_into_the_input_has_its_line_and_column() {
    let model = model("grid 3 by 3\nread a: ints\nkeep a[row] == 1\nmoves right");
    for (end, shift) in ["\n", "\r\n", "\r"].into_iter().flat_map(|end| (0..4).map(move |shift| (end, shift))) {
        let input = " ".repeat(shift) + &format!("1{end}").repeat(100_000) + &"7\u{a0}".repeat(70_000) + "x 1 1\n";
        for (piece, portable) in [(4097, true), (usize::MAX, false)] {
            let mistake = read(&model, &input, piece, portable).unwrap_err();
            let (span, window) = (mistake.labels[0].span, mistake.labels[0].window.as_ref().unwrap());
            let column = window.first_column + window.text[..span.start as usize].chars().count();
            assert_eq!((window.first_line, column, &window.text[span.bytes()]), (100_001, 140_001, "x"));
        }
    }
}

#[test]
fn a_promised_size_takes_no_memory_and_real_values_do() {
    let model = model("read N\ngrid N by N\nread a: layer\nkeep a > 0\nmoves right");
    let verdict = |input: String, size| {
        let input = Input { name: "input".into(), bytes: Box::new(std::io::Cursor::new(input)), size };
        Cases::new(&model, input, true, &Budget::new(None, 50_000, 1)).next_case(&mut Vec::new()).unwrap_err().code
    };
    assert_eq!(verdict("1000000000 1 2 3".into(), Some(16)), Code::MissingInput);
    assert_eq!(verdict(format!("300 {}", "1 2 3 ".repeat(30_000)), None), Code::Memory);
    assert_eq!(verdict("1 1".into(), Some((1 << 30) + 1)), Code::InputSize);
}

#[test]
fn three_encodings_decode_alike_and_others_are_refused() {
    let text = "길 𝄞\r\na\rb\n";
    let wide = |unit: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect::<Vec<_>>();
    for bytes in [text.into(), format!("\u{FEFF}{text}").into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(super::decode(bytes).unwrap(), text);
    }
    assert_eq!(super::decode(b"#\x01".into()).unwrap(), "#\x01");
    for bytes in
        [&b"a\n\xB1\xE6"[..], b"\xFF\xFEa\0b", b"\xFF\xFE\x00\xD8a\0", b"a\0b\0", b"\xFF\xFE\0\0a\0\0\0", b"PK\x03\x04"]
    {
        assert_eq!(super::decode(bytes.into()).unwrap_err().code, Code::Encoding);
        let input = Input { name: "input".into(), bytes: Box::new(bytes), size: None };
        let model = model("read a: map of \"ab\"\nmoves right");
        let streamed = Cases::new(&model, input, true, &budget()).next_case(&mut Vec::new());
        assert_eq!(streamed.unwrap_err().code, Code::Encoding, "{bytes:?}");
    }
}
