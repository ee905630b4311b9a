//! The sum over all walks of a small network, however often they loop.

use dashu_base::Abs;
use dashu_ratio::RBig;

/// A move between two of the nodes, which are numbered from 0.
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub weight: RBig,
}

/// For each node, the sum over all walks from it of their weight times what their last node `gives`. `None` if the sum
/// of the absolute weights is not finite.
pub fn sums_onward(links: &[Link], gives: &[RBig]) -> Option<Vec<RBig>> {
    solve(links, gives, |weight| weight.clone().abs())?;
    solve(links, gives, RBig::clone)
}

/// Eliminates in `x = gives + weights x`. For weights that are not negative, the series converges exactly if every
/// pivot is positive; and if it converges for the absolute weights, the pivots of the true ones are positive too.
fn solve(links: &[Link], gives: &[RBig], weight: fn(&RBig) -> RBig) -> Option<Vec<RBig>> {
    let nodes = gives.len();
    let identity = |node: usize| (0..nodes).map(move |other| RBig::from(u8::from(node == other)));
    let mut rows: Vec<Vec<RBig>> =
        (0..nodes).map(|node| identity(node).chain([gives[node].clone()]).collect()).collect();
    for link in links {
        rows[link.from][link.to] -= weight(&link.weight);
    }

    for node in 0..nodes {
        (rows[node][node] > RBig::ZERO).then_some(())?;
        let pivot: Vec<RBig> = rows[node].iter().map(|entry| entry / &rows[node][node]).collect();
        for row in rows.iter_mut().filter(|row| !row[node].is_zero()) {
            let times = row[node].clone();
            row.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= above * &times);
        }
        rows[node] = pivot;
    }
    Some(rows.into_iter().map(|mut row| row.swap_remove(nodes)).collect())
}
