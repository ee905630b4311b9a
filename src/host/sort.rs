//! A sort that a timeout can stop, and that is compiled once for every kind of item.

use std::cmp::Ordering;

use super::Budget;
use crate::diagnostic::Fallible;

/// The work of one comparison, with its two look-ups.
const COMPARISON_WORK: u64 = 15;

/// The numbers below `count` in the order that `compare` gives them; equal ones keep their order.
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
}
