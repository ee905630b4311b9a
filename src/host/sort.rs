//! Sorts that a timeout can stop.

use std::cmp::Ordering;

use super::Budget;
use crate::diagnostic::Fallible;

/// The work of one comparison, with its two look-ups.
const COMPARISON_WORK: u64 = 15;
/// So many keys are sorted in about a tenth of a second.
const MAX_PIECE: usize = 1 << 21;
/// The work, for each key, of sorting a piece and of splitting a longer list.
const SORTING_WORK: u64 = 40;
const SPLITTING_WORK: u64 = 5;

/// The numbers below `count` in the order that `compare` gives them; equal ones keep their order.
///
/// It is compiled once for every kind of item.
pub(crate) fn sorted_order(
    count: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    budget: &Budget,
) -> Fallible<Vec<usize>> {
    let _memory = budget.reserve(2 * size_of::<usize>() as u64 * count as u64, "sorting")?;
    let (mut order, mut merged): (Vec<_>, _) = ((0..count).collect(), Vec::with_capacity(count));
    let (mut width, mut meter) = (1, budget.meter());

    // Each round merges neighbouring runs of `width` numbers.
    while width < count {
        for pair in order.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            let in_order = right.first().is_none_or(|&first| compare(left[width - 1], first).is_le());
            meter.spend(COMPARISON_WORK)?;
            while let (false, [a, left_rest @ ..], [b, right_rest @ ..]) = (in_order, left, right) {
                if compare(*a, *b).is_le() {
                    merged.push(*a);
                    left = left_rest;
                } else {
                    merged.push(*b);
                    right = right_rest;
                }
                meter.spend(COMPARISON_WORK)?;
            }
            merged.extend_from_slice(left);
            merged.extend_from_slice(right);
        }
        std::mem::swap(&mut order, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(order)
}

/// Sorts packed keys as fast as the standard library does.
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
    fn agrees_with_the_standard_stable_sort() {
        for count in 0..70 {
            let key = |index: usize| (index * index + count) % 11;
            let mut expected: Vec<_> = (0..count).collect();
            expected.sort_by_key(|&index| key(index));
            let found = sorted_order(count, &|a, b| key(a).cmp(&key(b)), &Budget::new(None, u64::MAX, 1));
            assert_eq!(found.unwrap(), expected);
        }
    }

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
