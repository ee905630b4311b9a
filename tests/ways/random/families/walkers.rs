//! Several walkers, above all where a determinant of their single counts would be wrong.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{FEW_RUNS, Runs, Setup};
use crate::random::sketch::{Sketch, tuple};

families! {
    apart {
        runs: FEW_RUNS,
        specs: 40,
        floors: &[("`walkers`", 80)],
    }
    in_the_plane {
        specs: 150,
        runs: Runs::Only(&[Setup::CHOSEN]),
        floors: &[("`meetings`", 80), ("determinant", 5)],
    }
    crossing {
        specs: 150,
        runs: Runs::Only(&[Setup::CHOSEN]),
        floors: &[("`meetings`", 80)],
    }
    rewritten {
        runs: Runs::Only(&[Setup::CHOSEN]),
        specs: 100,
        floors: &[("`meetings`", 70), ("totals", 3), ("guards", 3)],
    }
    any_rules {
        runs: FEW_RUNS,
        specs: 40,
        floors: &[("`meetings`", 80)],
    }
}

/// What a family can be asked.
const QUESTION: &str = "||print count, exists|print exists|print count, total({sum})|print count by {rising}\
    |print [count by turns over 0..3]|{minimize|maximize} {{sum}|{fact}|({sum}, {sum})}\nprint best{|, count|, count by turns}";

/// Walkers that may meet.
fn apart(mut s: Sketch) -> Draft {
    any_moves(&mut s);
    routes(&mut s);
    s.several(1, "{rule}");
    s.say(QUESTION);
    s.finish(30)
}

/// Moves that cannot cross without meeting, so that only the places of the starts and ends decide.
fn in_the_plane(mut s: Sketch) -> Draft {
    let sides = [s.between(2, 5), s.between(3, 5)];
    s.grid(&sides, 0);
    s.offsets = s
        .pick(&[&[[1, 0], [0, 1]][..], &[[1, 0], [0, 1]], &[[1, 0], [0, 1], [1, 1]], &[[1, 1], [1, -1]]])
        .iter()
        .map(Vec::from)
        .collect();
    s.say_offsets("moves @{|||{clauses}}");
    routes(&mut s);
    s.several(1, "block {cell}|block where m == '#'|block {edge}|stop {cell}|keep {barrier}");
    s.say("no meetings\n{||||print exists|print count, total({sum})}");
    s.finish(30)
}

/// Jumps, diagonals and seams, on which two paths may change sides without a shared cell.
fn crossing(mut s: Sketch) -> Draft {
    s.say(
        "grid row in 1..{3..4}{|| wrapping}, col in 1..4\nmoves {(0, 1), (1, 1), (-1, 1)|(1, 1), (-1, 1)|(0, 1), (1, 1)\
         |(0, 1), (1, 2), (-1, 2)|(0, 1), (2, 1), (-1, 1)|(0, 1), (0, 2), (1, 1)}\
         |grid 4 by 4\n{slide right, down|moves right, down, (0, 2)|moves right, down, (1, -1)|moves (0, 1), (1, 0), (1, 2)}",
    );
    (s.names, s.low, s.high, s.offsets) = (vec!["row", "col"], vec![1, 1], vec![3, 4], vec![vec![0, 1]]);
    s.say(
        "walkers from ({1..2}, 1), ({2..3}, 1) to ({1..3}, 4), ({2..3}, {3..4})|walkers from (1, 2), (2, 1) to {cell}, (3, 4)\
         |walkers from (1, 1), (2, 1), (3, 1) to ({1..2}, 4), (2, {3..4}), ({1|3}, 4)",
    );
    s.say("no meetings\n{||block {cell}|require turns <= {1..2}|length ..3|must visit {cell}}");
    s.finish(30)
}

/// What a rewrite of one walker's plan must keep for the family.
fn rewritten(mut s: Sketch) -> Draft {
    any_moves(&mut s);
    routes(&mut s);
    s.say("no meetings");
    s.say(
        "track purse = {0|b} then purse + {change}\n{{maximize|minimize} {path_min|path_max}(purse)\nprint best{|, count}\
         |print total(path_{min|max}(purse))|print count by path_min(purse)}\
         |track haul = {1|a} then {haul * {toll}|2 * haul + b[next]}\n{print total(haul)|require haul % 3 != 1}\
         |print total({{sum} * {sum}|{fact} <= {0..4}})|{minimize|maximize} {path_max(a)|min({sum}, {sum})|abs({sum})}\
         |track hit = {false|{rare}} then hit or {m[next] == '#'|next == {cell}}\nrequire {not hit|hit}\
         |track earlier = {0|-1} then a\nkeep a >= earlier|require visited({cells}) == {0..2}|forbid {m[next] == '#'|a == 0}\
         |track shift = {0|{axis}} then shift + {part}\n{keep|require} shift {<=|>=|==} {0..3}|length {{1..4}|..{2..4}}",
    );
    s.finish(20)
}

fn any_rules(mut s: Sketch) -> Draft {
    any_moves(&mut s);
    routes(&mut s);
    s.several(1, "{rule}|{place}|{choice}\nrequire turns != pick");
    s.say("no meetings");
    s.say(QUESTION);
    s.finish(30)
}

fn any_moves(s: &mut Sketch) {
    let sides = s.pick(&[&[3, 3][..], &[3, 4], &[2, 4], &[4, 4], &[7], &[2, 2, 3]]);
    s.grid(sides, 0);
    if s.chance(65) {
        s.rising_offsets(35);
        s.say_offsets("moves @{clauses}");
    } else {
        s.free_moves("{clauses}");
        s.say("length {|..}{2..4}|no revisits");
    }
}

/// Up to three walkers, whose cells often lie by opposite corners and are often shared.
fn routes(s: &mut Sketch) {
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for _ in 0..s.pick(&[1, 2, 2, 2, 2, 3]) {
        let (mut from, mut to) = (s.cell(), s.cell());
        for axis in 0..from.len() {
            if s.chance(60) {
                from[axis] = from[axis].min(s.low[axis] + s.between(0, 1));
                to[axis] = to[axis].max(s.high[axis] - s.between(0, 1));
            }
        }
        starts.push(tuple(&from));
        ends.push(tuple(&to));
    }

    if s.chance(80) {
        s.say(&format!("walkers from {} to {}", starts.join(", "), ends.join(", ")));
    } else {
        starts.iter().zip(&ends).for_each(|(from, to)| s.say(&format!("walkers from {from} to {to}")));
    }
}
