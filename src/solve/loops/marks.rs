//! Takes the sums along the path out of a `total`, since round a loop they have no end of values.
//!
//! A total that is linear in them is a weight of paths with at most one move marked: a marked move also weighs its
//! term. The rewrite `totals` does this where it pays, and this does it wherever it can be done.

use crate::bind::puzzle::Puzzle;
use crate::check::rules::{Fact, FactKind, MoveRule, Rules};
use crate::diagnostic::Span;
use crate::expr::{Arithmetic, Comparison, Expr, Function, Op, Reads, Type};
use crate::plan::{Question, increment};

/// A sum along the path.
struct Sum {
    /// How a total reads it.
    leaf: Op,
    /// What each of the puzzle's moves adds.
    terms: Vec<Expr>,
    /// What is left to add on the last cell.
    rest: Expr,
}

/// A puzzle and a question with the same tally, whose totals read no sum that they are linear in.
pub(super) fn marked(puzzle: &Puzzle, question: &Question) -> (Puzzle, Question) {
    let (mut puzzle, mut question) = (puzzle.clone(), question.clone());
    let rules = &mut puzzle.rules;
    // Of two factors only one can be taken out. A track with several first values comes last, as it is often a setting.
    let is_setting = |fact: &usize| matches!(&rules.facts[*fact].kind, FactKind::Track { first, .. } if first.as_integer().is_none());
    let (settings, others): (Vec<_>, Vec<_>) = (0..rules.facts.len()).partition(is_setting);
    let leaves = others.into_iter().map(Op::Fact).chain([Op::Steps]).chain(settings.into_iter().map(Op::Fact));
    let read = leaves.filter(|leaf| question.sums.iter().any(|total| total.uses(leaf)));
    let mut sums: Vec<Sum> = Vec::new();
    for leaf in read {
        let Some(sum) = sum_of(leaf, rules) else { continue };
        sums.push(sum);
        if question.sums.iter().any(|total| degree(total, &sums) > 1) {
            sums.pop();
        }
    }
    if sums.is_empty() {
        return (puzzle, question);
    }

    // The marker is 0 until a move is marked, and then says for which sum.
    let marker = add_track(rules, "marked", Expr::integer(0), None);
    let marker_is = |mark: i64| Expr::leaf(Op::Fact(marker)).compare(Comparison::Equal, Expr::integer(mark));
    for (mark, sum) in (1..).zip(&sums) {
        for (by, term) in sum.terms.iter().enumerate() {
            let mut rule = rules.moves[by].clone();
            rule.early_guard = Expr::all([marker_is(0), rule.early_guard]);
            rule.weight = times(rule.weight, term);
            rule.sets.push((marker, Expr::integer(mark)));
            rules.moves.push(rule);
        }
    }

    for total in &mut question.sums {
        let with = |value: &dyn Fn(&Sum) -> Expr| {
            total.replace(Reads::PATH, &mut |part| sums.iter().find(|sum| sum.leaf == part.op).map(value))
        };
        let unmarked = with(&|sum| sum.rest.clone());
        *total = (1..).zip(&sums).fold(unmarked, |others, (mark, marked)| {
            let [one, none] = [1, 0].map(|size| with(&|sum| Expr::integer(size * i64::from(sum.leaf == marked.leaf))));
            let factor = Expr::arithmetic(Arithmetic::Subtract, one, none, total.span);
            let ty = if others.ty == Type::Fraction { Type::Fraction } else { factor.ty.clone() };
            Expr::new(Op::If, vec![marker_is(mark), factor, others], ty, total.span)
        });
    }
    (puzzle, question)
}

/// A weight times a term. The term may fail on a move that its weight of 0 drops, so it is not evaluated there.
fn times(weight: Expr, term: &Expr) -> Expr {
    match term.as_integer() {
        Some(1) => weight,
        _ => {
            let is_made = weight.clone().compare(Comparison::NotEqual, Expr::integer(0));
            Expr::if_else(is_made, weight.times(term.clone()), Expr::integer(0))
        }
    }
}

/// The leaf as a sum, if it is one.
fn sum_of(leaf: Op, rules: &mut Rules) -> Option<Sum> {
    let (moves, zero) = (rules.moves.len(), Expr::integer(0));
    let on_moves = |term: Expr| (vec![term; moves], zero.clone());
    let on_cells = |term: Expr| (vec![term.clone(); moves], term);
    let is_number = |value: &Expr| value.ty.is_scalar() || value.ty == Type::Fraction;

    let (terms, rest) = match leaf {
        Op::Fact(fact) => match rules.facts[fact].kind.clone() {
            FactKind::MoveSum(term) if is_number(&term) => on_moves(term),
            FactKind::PathSum(term) if is_number(&term) => on_cells(term),
            // These grow by one at most, so their parity tells whether the latest move has added to them.
            FactKind::Turns | FactKind::Occurrences(_) => {
                let parity =
                    Expr::arithmetic(Arithmetic::Remainder, Expr::leaf(leaf.clone()), Expr::integer(2), zero.span);
                let before = add_track(rules, "parity_before", zero.clone(), Some(parity.clone()));
                on_cells(parity.compare(Comparison::NotEqual, Expr::leaf(Op::Fact(before))))
            }
            FactKind::Track { first, is_choice, then } => {
                let ty = if is_choice { first.ty.element() } else { first.ty.clone() };
                ty.is_scalar().then_some(())?;
                let added = |rule: &MoveRule| {
                    let set = rule.sets.iter().find(|(track, _)| *track == fact).map(|(_, value)| value);
                    let Some(update) = set.or(then.as_ref()) else { return Some(zero.clone()) };
                    let mut as_register = |part: &Expr| (part.op == leaf).then(|| Expr::leaf(Op::Register(0)));
                    increment(&update.replace(Reads::PATH, &mut as_register), 0)
                };
                let terms = rules.moves.iter().map(added).collect::<Option<_>>()?;
                let remembered =
                    || Expr::leaf(Op::Fact(add_track(rules, "first_value", Expr::leaf(leaf.clone()), None)));
                (terms, first.as_integer().map_or_else(remembered, Expr::integer))
            }
            _ => return None,
        },
        _ => on_moves(Expr::integer(1)),
    };
    Some(Sum { leaf, terms, rest })
}

/// Adds a track, and gives its place among the facts. Its first value may read those of the tracks before it.
fn add_track(rules: &mut Rules, name: &str, first: Expr, then: Option<Expr>) -> usize {
    let kind = FactKind::Track { first, is_choice: false, then };
    rules.facts.push(Fact { name: name.into(), kind, span: Span::default() });
    rules.facts.len() - 1
}

/// The degree of an expression as a polynomial in the sums. It is 2 for any that may not be linear.
fn degree(expr: &Expr, sums: &[Sum]) -> u32 {
    if sums.iter().any(|sum| sum.leaf == expr.op) {
        return 1;
    }
    if let Some(degree) = degree_over_a_list(expr, sums) {
        return degree;
    }
    let degrees: Vec<_> = expr.args.iter().map(|arg| degree(arg, sums)).collect();
    match (&expr.op, &degrees[..]) {
        _ if degrees.iter().all(|degree| *degree == 0) => 0,
        (Op::Negate, [only]) => *only,
        (Op::If, [0, then, otherwise]) => *then.max(otherwise),
        (Op::Arithmetic(_) | Op::Chain(_), [first, others @ ..]) => {
            let operands = others.iter().zip(&expr.args[1..]);
            expr.operators().iter().zip(operands).fold(*first, |left, (operator, (&right, operand))| match operator {
                Arithmetic::Add | Arithmetic::Subtract => left.max(right),
                Arithmetic::Multiply => (left + right).min(2),
                Arithmetic::Divide if right == 0 => left,
                Arithmetic::Power if operand.as_integer() == Some(0) => 0,
                Arithmetic::Power if operand.as_integer() == Some(1) => left,
                _ => 2 * u32::from(left + right > 0),
            })
        }
        _ => 2,
    }
}

/// The degree of the sum, the product or one element of a list whose length depends on none of the sums.
fn degree_over_a_list(expr: &Expr, sums: &[Sum]) -> Option<u32> {
    let (list, others) = expr.args.split_first()?;
    let is_free = |part: &Expr| degree(part, sums) == 0;
    let degrees = list.args.iter().map(|element| degree(element, sums));
    match (&expr.op, &list.op) {
        (Op::Call(Function::Product), Op::List) => Some(degrees.sum::<u32>().min(2)),
        (Op::Call(Function::Sum) | Op::Index, Op::List | Op::Tuple) if others.iter().all(is_free) => degrees.max(),
        (Op::Call(Function::Sum) | Op::Index, Op::Comprehension(_)) => {
            let (element, clauses) = list.args.split_last()?;
            clauses.iter().chain(others).all(is_free).then(|| degree(element, sums))
        }
        _ => None,
    }
}
