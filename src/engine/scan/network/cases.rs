//! Splits a transition where an expression bends, so that each piece is straight.

use crate::engine::scan::formula::{self, Cut, Line, apply, at_most, combine, coordinate, is_moderate, reads};
use crate::engine::scan::problem::Transition;
use crate::expr::{Arithmetic, Comparison, Expr, Folder, Function, Op, Ranges, Reads};

const MOST_PIECES: usize = 16;

/// What is to become straight.
#[derive(Clone, Copy)]
pub(super) enum Along {
    /// Everything, along each loop.
    Loops,
    /// The new value of this coordinate, along itself.
    Lane(usize),
}

/// A node that is one thing where a condition holds, and another elsewhere.
struct Bend {
    node: Expr,
    condition: Expr,
    sides: [Expr; 2],
}

/// Transitions that together make the same moves.
pub(super) fn pieces(transition: &Transition, along: Along, anywhere: &Ranges, folder: &mut Folder) -> Vec<Transition> {
    let (mut waiting, mut pieces) = (vec![transition.clone()], Vec::new());
    while let Some(mut piece) = waiting.pop() {
        piece.tighten(anywhere);
        let Some(ranges) = piece.ranges(anywhere) else { continue };
        let has_room = waiting.len() + pieces.len() < MOST_PIECES;
        let Some(Bend { node, condition, sides }) =
            has_room.then(|| first_bend(&piece, along, &ranges, anywhere)).flatten()
        else {
            pieces.push(piece);
            continue;
        };
        for (condition, side) in [condition.clone(), condition.negated()].into_iter().zip(sides) {
            let straight = |expr: &Expr| expr.replace(Reads::REGISTERS, &mut |it| (*it == node).then(|| side.clone()));
            let mut case = piece.map(&mut |expr| formula::tidy(&folder.fold(&straight(expr))));
            case.factor.guards.push(condition);
            waiting.push(case);
        }
    }
    pieces
}

fn first_bend(transition: &Transition, along: Along, ranges: &Ranges, anywhere: &Ranges) -> Option<Bend> {
    // A guard that is one comparison is a case already.
    let is_case = |guard: &&Expr| matches!(guard.op, Op::Compare(comparison) if comparison != Comparison::NotEqual);
    let (variables, exprs): (_, Vec<_>) = match along {
        Along::Lane(lane) => (1 << lane, vec![&transition.to[lane]]),
        Along::Loops => (transition.variables(), transition.to.iter().chain(transition.factor.exprs()).collect()),
    };
    let cases: Vec<_> = transition.factor.guards.iter().filter(is_case).collect();

    // A condition is evaluated on every move of its pieces, so it must not fail on any.
    let is_useful = |condition: &Expr| {
        let cuts = |variable: usize| variables >> variable & 1 == 1 && Cut::of(condition, variable, ranges).is_some();
        let joins = matches!(along, Along::Loops) && super::window::joins_both_ends(transition, condition);
        let is_safe = || {
            !ranges.can_fail(condition) || transition.factor.exprs().any(|it| is_always_evaluated(&condition.args, it))
        };
        ((0..64).any(cuts) || joins) && is_safe()
    };
    let mut found = None;
    for expr in exprs {
        expr.walk(|node| {
            let is_open = found.is_none() && reads(node) & variables != 0;
            if is_open && node.ty.is_scalar() && !node.reads.contains(Reads::VARIABLE) && !cases.contains(&node) {
                found = bend(node, along, ranges, anywhere).filter(|bend| is_useful(&bend.condition));
            }
            is_open
        });
    }
    found
}

/// Whether evaluating `whole` always evaluates each of the `parts`.
fn is_always_evaluated(parts: &[Expr], whole: &Expr) -> bool {
    fn meets(whole: &Expr, part: &Expr) -> bool {
        let always = if matches!(whole.op, Op::If | Op::And | Op::Or | Op::Comprehension(_)) { 1 } else { usize::MAX };
        whole == part || whole.args.iter().take(always).any(|arg| meets(arg, part))
    }
    parts.iter().all(|part| part.as_integer().is_some() || meets(whole, part))
}

fn bend(node: &Expr, along: Along, ranges: &Ranges, anywhere: &Ranges) -> Option<Bend> {
    let (zero, args) = (Expr::integer(0), &node.args[..]);
    args.iter().all(|arg| arg.ty.is_scalar() && is_moderate(arg, ranges)).then_some(())?;
    let (condition, sides) = match (&node.op, args, along) {
        (Op::Call(Function::Abs), [value], _) => (at_most(&zero, value), [value.clone(), combine(&[(value, -1)], 0)]),
        (Op::Call(Function::Min), [a, b], _) => (at_most(a, b), [a.clone(), b.clone()]),
        (Op::Call(Function::Max), [a, b], _) => (at_most(b, a), [a.clone(), b.clone()]),
        (Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)), [a, b], _) => {
            let beyond = if *comparison == Comparison::Equal { at_most(a, b) } else { at_most(a, b).negated() };
            (at_most(b, a), [beyond, Expr::truth(*comparison == Comparison::NotEqual)])
        }
        (Op::Compare(_), ..) => (node.clone(), [true, false].map(Expr::truth)),

        // A shift that goes round is one of two plain shifts.
        (Op::Arithmetic(Arithmetic::Remainder), [value, period], Along::Lane(lane)) => {
            let (Line { slope, rest }, side) = (Line::of(value, lane)?, anywhere.registers[lane]);
            let slope = slope.as_integer().filter(|slope| slope.unsigned_abs() == 1)?;
            let size = period.as_integer().filter(|size| *size > 0 && *size as u128 >= side.size())?;
            let least = if slope > 0 { side.low } else { -side.high };
            let first = apply(Arithmetic::Remainder, combine(&[(&rest, 1)], least), period.clone());
            let past = |turns: i64| combine(&[(&coordinate(lane), slope), (&first, 1)], -least - turns * size);
            (at_most(&zero, &past(1)), [past(1), past(0)])
        }
        _ => return None,
    };
    Some(Bend { node: node.clone(), condition, sides })
}
