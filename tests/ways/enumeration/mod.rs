//! Plain enumeration of paths: what every engine is compared with.
//!
//! It follows `docs/language.md` and shares no code with the product, so it has a parser of its own. That reads the
//! part of the language which the random specs use: a statement a line, a written `grid`, and no `read`. It panics
//! on anything else.
//!
//! Its integers have any size. Where one passes 64 bits, the overflow error is as right as the true answer.

mod answer;
mod evaluate;
mod expression;
mod grid;
mod loops;
mod memory;
mod operations;
mod puzzle;
mod results;
mod series;
mod tokens;
mod value;
mod walk;
mod walkers;

pub use answer::Expected;
pub use puzzle::HORIZON;
pub use value::{INFINITE, OVERFLOW};

/// What the spec may answer, or `None` if enumeration cannot tell within `budget` moves.
pub fn expect(spec: &str, budget: usize) -> Option<Expected> {
    let puzzle = puzzle::Puzzle::parse(spec);
    if let Some(pairs) = &puzzle.walkers {
        return answer::expected(&puzzle, &walkers::families(&puzzle, pairs, budget)?);
    }

    // Recalling what the results read can make the situations endless, so it is only the second try.
    let walked = walk::walk(&puzzle, None, budget, false)?;
    answer::expected(&puzzle, &walked).or_else(|| {
        walked.loops.as_ref()?;
        answer::expected(&puzzle, &walk::walk(&puzzle, None, budget, true)?)
    })
}

/// The cells of each path that counts, in the order of `ways paths`, for a spec with finitely many.
pub fn paths(spec: &str) -> Vec<Vec<Vec<i64>>> {
    let puzzle = puzzle::Puzzle::parse(spec);
    let walked = walk::walk(&puzzle, None, 10_000_000, false).expect("too many paths");
    let group = results::Group::new(&puzzle, None, walked.finishes.iter().collect());
    let narrow = |cell: &value::Cell| cell.iter().map(|&at| at.try_into().unwrap()).collect();
    group.best.iter().map(|finish| finish.cells.iter().map(narrow).collect()).collect()
}

/// An exact count as printed, modulo what a `mod` statement says; `None` if its denominator has no inverse.
pub fn reduced(exact: &str, modulus: &str) -> Option<String> {
    let modulus = puzzle::Puzzle::parse(&format!("mod {modulus}")).modulus?;
    Some(value::residue(&exact.parse().unwrap(), modulus)?.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(spec: &str) -> String {
        expect(spec, 100_000).unwrap().to_string()
    }

    #[test]
    fn gives_published_counts() {
        assert_eq!(answer("grid x in 0..5, y in 0..5\nmoves right, up\nkeep y <= x"), "42");
        assert_eq!(answer("grid 4 by 4\nmoves orthogonal\nno revisits"), "184");
        assert_eq!(answer("grid 3 by 3\nmoves orthogonal\nno retracing"), "16");
        assert_eq!(answer("grid 3 by 3\nslide right, down"), "14");
    }

    #[test]
    fn tells_which_loops_matter() {
        let line = "grid x in 0..2\nmoves left, right\n";
        assert_eq!(answer(line), "ways::infinite_paths");
        assert_eq!(answer(&format!("{line}minimize steps\nprint best, count")), "2 1");
        assert_eq!(answer(&format!("{line}print exists")), "true");
        assert!(answer(&format!("{line}maximize steps")).contains("ways::unbounded_optimum"));
    }

    #[test]
    fn adds_up_loops() {
        let ruin =
            "grid x in 0..4\nstart 1\nend 0, 4\nstop 0, 4\nprint count, total(x == 4), total(steps)\nmoves 1, -1";
        assert_eq!(answer(&format!("{ruin} weight 0.5")), "1 1/4 3");
        assert_eq!(answer(&format!("{ruin} weight -0.75")), INFINITE);
    }

    #[test]
    fn counts_plane_partitions_as_walkers() {
        let boxed = "grid 4 by 4\nwalkers from (1, 2), (2, 1) to (3, 4), (4, 3)\nmoves right, down\nno meetings";
        assert_eq!(answer(boxed), "20");
    }

    #[test]
    fn allows_the_true_answer_or_the_overflow() {
        let doubling = "grid x in 0..70\nmoves 1\ntrack p = 1 then p * 2\nprint total(p // 2 ^ 60)";
        assert_eq!(answer(doubling), "1024 or ways::overflow");
    }

    #[test]
    fn lists_paths_in_order() {
        assert_eq!(paths("grid x in 0..2\nmoves 2, 1"), [vec![vec![0], vec![2]], vec![vec![0], vec![1], vec![2]]]);
    }
}
