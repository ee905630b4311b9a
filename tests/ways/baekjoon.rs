//! Both forms of the three Baekjoon specs against plain enumeration, on seeded inputs.

use std::collections::BTreeSet;
use std::fs;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ways::{Options, Spec};

use crate::support::{HANG, repository};

type Cell = (usize, usize);

/// Every path from (1, 1) to `end` on which each move raises one coordinate by the `reach` of its cell.
fn paths(end: Cell, reach: impl Fn(Cell) -> usize) -> Vec<Vec<Cell>> {
    let (mut open, mut finished) = (vec![vec![(1, 1)]], Vec::new());
    while let Some(path) = open.pop() {
        let (row, col) = path[path.len() - 1];
        let far = reach((row, col));
        for next in [(row + far, col), (row, col + far)] {
            if far > 0 && next.0 <= end.0 && next.1 <= end.1 {
                open.push([&path[..], &[next]].concat());
            }
        }
        finished.extend(((row, col) == end).then_some(path));
    }
    finished
}

fn some_cells(rng: &mut Pcg64, (rows, columns): Cell, least: usize) -> Vec<Cell> {
    let cell = |_| (rng.random_range(1..=rows), rng.random_range(1..=columns));
    let mut cells: Vec<Cell> = (0..4).map(cell).collect::<BTreeSet<_>>().into_iter().collect();
    cells.shuffle(rng);
    cells.truncate(rng.random_range(least..=4));
    cells
}

fn listed(cells: &[Cell]) -> String {
    cells.iter().map(|(row, col)| format!("{row} {col}\n")).collect::<Vec<_>>().concat()
}

fn agrees(problem: &str, case: fn(&mut Pcg64) -> (String, Vec<usize>)) {
    let cases: Vec<_> = (0..150).map(|seed| case(&mut Pcg64::seed_from_u64(seed))).collect();
    let with_paths = cases.iter().filter(|(_, counts)| counts.iter().any(|count| *count > 0)).count();
    assert!(with_paths >= 30, "only {with_paths} inputs have a path");

    for name in [format!("{problem}.ways"), format!("{problem}.toml")] {
        let spec = Spec::parse(&name, &fs::read_to_string(repository("specs/judge").join(&name)).unwrap()).unwrap();
        for (input, counts) in &cases {
            let expected = [counts.iter().map(usize::to_string).collect::<Vec<_>>()];
            for (engine, threads) in [("graph", 1), ("graph", 3), ("sweep", 1), ("sweep", 3)] {
                let context = format!("{name} on {engine}, {threads} threads, input:\n{input}");
                match spec.run(input, &Options::new().engine(engine).threads(threads).timeout(HANG)) {
                    Ok(answer) => assert_eq!(answer.lines(), expected, "{context}"),
                    Err(error) => panic!("{context}\n{error}"),
                }
            }
        }
    }
}

#[test]
fn arcades_in_rising_order() {
    agrees("boj-1513", |rng| {
        let size = (rng.random_range(1..=6), rng.random_range(1..=6));
        let arcades = some_cells(rng, size, 0);
        let mut counts = vec![0; arcades.len() + 1];
        for path in paths(size, |_| 1) {
            let numbers: Vec<usize> = path.iter().filter_map(|cell| arcades.iter().position(|a| a == cell)).collect();
            counts[numbers.len()] += usize::from(numbers.is_sorted());
        }
        (format!("{} {} {}\n{}", size.0, size.1, arcades.len(), listed(&arcades)), counts)
    });
}

#[test]
fn every_item_and_no_obstacle() {
    agrees("boj-2411", |rng| {
        let size = (rng.random_range(1..=7), rng.random_range(1..=7));
        let (items, obstacles) = (some_cells(rng, size, 1), some_cells(rng, size, 0));
        let mut paths = paths(size, |_| 1);
        paths.retain(|path| items.iter().all(|c| path.contains(c)) && !obstacles.iter().any(|c| path.contains(c)));
        let header = format!("{} {} {} {}\n", size.0, size.1, items.len(), obstacles.len());
        (header + &listed(&items) + &listed(&obstacles), vec![paths.len()])
    });
}

#[test]
fn jumps_as_far_as_the_cell_says() {
    agrees("boj-1890", |rng| {
        let side = rng.random_range(4..=7);
        let jumps: Vec<usize> = (0..side * side).map(|_| [0, 1, 1, 1, 1, 2, 2, 3, 9][rng.random_range(0..9)]).collect();
        let count = paths((side, side), |(row, col)| jumps[(row - 1) * side + col - 1]).len();
        let rows = jumps.chunks(side).map(|row| row.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
        (format!("{side}\n{}\n", rows.collect::<Vec<_>>().join("\n")), vec![count])
    });
}
