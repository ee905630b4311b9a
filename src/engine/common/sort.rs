//! Sorts many packed keys as fast as the standard library does, but so that a timeout can stop it.

use crate::diagnostic::Fallible;
use crate::host::Budget;

/// So many keys are sorted in about a tenth of a second.
const MAX_PIECE: usize = 1 << 21;
/// The work, for each key, of sorting a piece and of splitting a longer list.
const SORTING_WORK: u64 = 40;
const SPLITTING_WORK: u64 = 5;

pub(crate) fn sort_keys(keys: &mut [u128], budget: &Budget) -> Fallible<()> {
    sort_in_pieces(keys, MAX_PIECE, budget)
}

fn sort_in_pieces(keys: &mut [u128], max_piece: usize, budget: &Budget) -> Fallible<()> {
    if keys.len() <= max_piece {
        keys.sort_unstable();
        return budget.spend(SORTING_WORK * keys.len() as u64);
    }
    budget.spend(SPLITTING_WORK * keys.len() as u64)?;
    let (lower, _, upper) = keys.select_nth_unstable(keys.len() / 2);
    sort_in_pieces(lower, max_piece, budget)?;
    sort_in_pieces(upper, max_piece, budget)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_any_size_make_one_sorted_list() {
        let keys: Vec<u128> = (0..200).map(|index| index * index % 61).collect();
        let mut expected = keys.clone();
        expected.sort_unstable();
        for max_piece in [1, 2, 7, 200] {
            let mut sorted = keys.clone();
            sort_in_pieces(&mut sorted, max_piece, &Budget::new(None, u64::MAX, 1)).unwrap();
            assert_eq!(sorted, expected);
        }
    }
}
