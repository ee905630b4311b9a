//! Plain enumeration of paths: what every engine is compared with.
//!
//! It follows `docs/language.md` and shares no code with the product, so it has a parser of its own. That reads the
//! part of the language which the random specs use: a statement a line, a written `grid`, no `read`, and only bare
//! results in `print`. It panics on anything else.

mod answer;
mod evaluate;
mod expression;
mod grid;
mod loops;
mod puzzle;
mod tokens;
mod value;
mod walk;

pub use answer::{Expected, INFINITE};
pub use puzzle::HORIZON;

/// What the spec may answer, or `None` if enumeration cannot tell within `budget` moves.
pub fn expect(spec: &str, budget: usize) -> Option<Expected> {
    let puzzle = puzzle::Puzzle::parse(spec);
    answer::expected(&puzzle, &walk::walk(&puzzle, budget)?)
}

/// The cells of each path that counts, in the order of `ways paths`, for a spec with finitely many.
pub fn paths(spec: &str) -> Vec<Vec<Vec<i64>>> {
    let puzzle = puzzle::Puzzle::parse(spec);
    let walked = walk::walk(&puzzle, 10_000_000).expect("too many paths");
    let all: Vec<_> = walked.finishes.iter().collect();
    answer::best_of(&puzzle, &all).into_iter().map(|finish| finish.cells.clone()).collect()
}

/// An exact count as printed, modulo what a `mod` statement says; `None` if its denominator has no inverse.
pub fn reduced(exact: &str, modulus: &str) -> Option<String> {
    let modulus = puzzle::Puzzle::parse(&format!("mod {modulus}")).modulus?;
    Some(answer::residue(&exact.parse().unwrap(), modulus)?.to_string())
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
    fn lists_paths_in_order() {
        assert_eq!(paths("grid x in 0..2\nmoves 2, 1"), [vec![vec![0], vec![2]], vec![vec![0], vec![1], vec![2]]]);
    }
}
