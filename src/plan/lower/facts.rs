//! Tracks and path facts as integer registers, each with its update on every move.

use super::choices::{self, Chosen};
use super::lists::{list_of, list_with};
use super::moves::Assignments;
use super::patterns;
use super::summaries::Facts;
use super::visits::{SetForm, Visits};
use crate::check::rules::FactKind;
use crate::diagnostic::{Fallible, Span};
use crate::expr::{Arithmetic, Comparison, Expr, Function, Interval, Op, Reads, Type, Value};
use crate::number::{gcd, lcm};
use crate::plan::draft::Draft;
use crate::plan::{Order, Plan};

/// A fact on the start, in a state, and after each of the plan's moves. These may still read other facts.
#[derive(Clone)]
struct Lowered {
    first: Expr,
    now: Expr,
    after: Vec<Expr>,
}

/// Registers that together hold one value, whose parts are known only once every fact in it is replaced.
struct Stored {
    register: usize,
    first: Expr,
    after: Vec<Expr>,
}

struct Lowering<'a, 'b> {
    draft: &'a mut Draft<'b>,
    facts: Vec<Option<Lowered>>,
    stored: Vec<Stored>,
}

/// Replaces every fact with registers. Tracks go first, since the terms of other facts may read them.
pub(super) fn lower(draft: &mut Draft<'_>, facts: &Facts, sets: &[Assignments], visits: &mut Visits) -> Fallible<()> {
    let mut lowering = Lowering { draft, facts: vec![None; facts.all.len()], stored: Vec::new() };
    for index in facts.in_order() {
        lowering.draft.spend_on_moves()?;
        lowering.facts[index] = Some(lowering.fact(index, facts, sets, visits)?);
    }

    // Now that every fact has its registers, the facts that they read can be replaced.
    let Lowering { draft, facts, stored } = lowering;
    let mut now = |leaf: &Expr| match leaf.op {
        Op::Fact(fact) => facts[fact].as_ref().map(|fact| fact.now.clone()),
        _ => None,
    };
    let anywhere = draft.plan.ranges();
    for Stored { register, first, after } in stored {
        let mut parts = |value: &Expr| draft.folder.simplify(&value.replace(Reads::PATH, &mut now), &anywhere).parts();
        draft.plan.registers[register..]
            .iter_mut()
            .zip(parts(&first))
            .for_each(|(register, first)| register.first = first);
        for (rule, value) in draft.plan.moves.iter_mut().zip(&after) {
            rule.updates[register..].iter_mut().zip(parts(value)).for_each(|(update, part)| *update = part);
        }
    }
    draft.plan.substitute(now);
    Ok(())
}

impl Lowering<'_, '_> {
    fn fact(&mut self, index: usize, facts: &Facts, sets: &[Assignments], visits: &mut Visits) -> Fallible<Lowered> {
        let fact = &facts.all[index];
        let (axes, span, name) = (self.draft.plan.axes(), fact.span, facts.name(index));
        let moves = self.draft.plan.moves.len();
        let cell = |op| Expr::cell(Expr::coordinates_of(op, axes), span);
        let add = |sum: Expr, term: Expr| {
            let ty = if term.ty.is_scalar() && sum.ty.is_scalar() { Type::Integer } else { sum.ty.clone() };
            Expr::new(Op::Arithmetic(Arithmetic::Add), vec![sum, term], ty, span)
        };
        let zero_like = |value: &Expr| match value.ty {
            Type::Fraction => Expr::constant(Value::Int(0), Type::Fraction, span),
            _ => Expr::cell(value.parts().iter().map(|_| Expr::integer(0)).collect(), span),
        };

        Ok(match &fact.kind {
            FactKind::Track { first, is_choice, then } => {
                let update = |by: usize| {
                    let set = sets[by].iter().find(|(track, _)| *track == index).map(|(_, value)| value);
                    set.or(then.as_ref())
                };
                let is_fixed = (0..moves).all(|by| update(by).is_none());
                let Chosen { first, table } = match is_choice {
                    true => choices::add(self.draft, first, is_fixed),
                    false => Chosen { first: self.on_start(first), table: None },
                };
                let name = if table.is_some() { format!("the place of {name} in its list") } else { name };
                let track = self.store(&name, first, span, |_, now, by| update(by).unwrap_or(now).clone());
                match table {
                    Some(table) => {
                        track.map(|place| Expr::new(Op::Index, vec![table.clone(), place], table.ty.element(), span))
                    }
                    None => track,
                }
            }
            FactKind::PathList { element, condition } | FactKind::MoveList { element, condition } => {
                let (of_moves, form) = (matches!(fact.kind, FactKind::MoveList { .. }), facts.sets.get(&index));
                let with = |list: Expr, element: Expr| match form {
                    Some(form) => form.with(list, element),
                    None => list_with(list, element, span),
                };
                let list = self.gather(&name, [element, condition], of_moves, span, &with);
                if form.is_some() { list } else { list.map(|number| list_of(number, index, &element.ty, span)) }
            }
            FactKind::Origin => {
                let origin = Expr::cell(visits.origin.clone(), span);
                Lowered { first: cell(Op::Here), now: origin.clone(), after: vec![origin; moves] }
            }
            FactKind::Last => self.store(&name, zero_like(&cell(Op::Step)), span, |_, _, _| cell(Op::Step)),
            FactKind::Turns => {
                let (none, directions) = directions(&self.draft.plan, span);
                let heading = self.store("the direction", none.clone(), span, |_, _, by| directions[by].clone()).now;
                let differs = |direction: &Expr| heading.clone().compare(Comparison::NotEqual, direction.clone());
                self.store(&name, Expr::integer(0), span, |_, now, by| {
                    add(now.clone(), Expr::all([differs(&none), differs(&directions[by])]))
                })
            }
            FactKind::Visited(test) => {
                let carried = visits.visited(self.draft, test, &name, span);
                Lowered { first: carried.first, now: carried.now, after: vec![carried.after; moves] }
            }
            FactKind::Occurrences(pattern) => {
                let completed = patterns::completed(self.draft, pattern)?;
                self.store(&name, Expr::integer(0), span, |_, now, _| add(now.clone(), completed.clone()))
            }
            FactKind::PathSum(term) | FactKind::MoveSum(term) => {
                // Fractions with constant denominators are summed as integers, so that every pass knows the sum.
                let (term, over) =
                    term.over_constant().or_else(|| self.over_multiple(term)).unwrap_or((term.clone(), 1));
                let sum = match fact.kind {
                    FactKind::PathSum(_) => self.store(&name, self.on_start(&term), span, |this, now, by| {
                        add(now.clone(), this.on_landing(&term, by))
                    }),
                    _ => self.store(&name, zero_like(&term), span, |_, now, _| add(now.clone(), term.clone())),
                };
                sum.map(|sum| {
                    if over == 1 { sum } else { Expr::arithmetic(Arithmetic::Divide, sum, Expr::integer(over), span) }
                })
            }
            FactKind::PathMin(term) | FactKind::PathMax(term) => {
                let pick =
                    Op::Call(if matches!(fact.kind, FactKind::PathMin(_)) { Function::Min } else { Function::Max });
                self.store(&name, self.on_start(term), span, |this, now, by| {
                    Expr::new(pick.clone(), vec![now.clone(), this.on_landing(term, by)], term.ty.clone(), span)
                })
            }
            FactKind::PathDistinct(term) => {
                let range = self.draft.plan.ranges().of(term);
                let form =
                    if term.ty.is_scalar() { SetForm::of_at_most(range.size(), self.draft) } else { SetForm::Numbered };
                let with = |set: Expr, value: Expr| form.with(set, form.numbering(value, range));
                let set = self.store(&name, with(Expr::integer(0), self.on_start(term)), span, |this, now, by| {
                    with(now.clone(), this.on_landing(term, by))
                });
                set.map(|set| form.size(set))
            }
        })
    }

    /// A register that begins as 0, and that `with` adds an element to on each cell or move where a condition holds.
    fn gather(
        &mut self,
        name: &str,
        terms: [&Expr; 2],
        of_moves: bool,
        span: Span,
        with: &dyn Fn(Expr, Expr) -> Expr,
    ) -> Lowered {
        let extended = |known: &Expr, [element, condition]: [Expr; 2]| {
            Expr::if_else(condition, with(known.clone(), element), known.clone())
        };
        let empty = Expr::integer(0);
        let first = if of_moves { empty } else { extended(&empty, terms.map(|term| self.on_start(term))) };
        self.store(name, first, span, |this, now, by| {
            extended(now, terms.map(|term| if of_moves { term.clone() } else { this.on_landing(term, by) }))
        })
    }

    /// Puts a value in new registers. `update` gets the value now, and the number of a move.
    fn store(&mut self, name: &str, first: Expr, span: Span, update: impl Fn(&Self, &Expr, usize) -> Expr) -> Lowered {
        let (register, fraction) = (self.draft.plan.registers.len(), first.ty == Type::Fraction);
        let as_integers = |value: &Expr| match fraction {
            true => Expr::cell(
                [Function::Numerator, Function::Denominator].map(|part| Expr::call(part, vec![value.clone()])).into(),
                span,
            ),
            false => value.clone(),
        };
        let add = |_| {
            Expr::new(
                Op::Register(self.draft.plan.add_register(name, Expr::integer(0), Interval::ALL, span)),
                Vec::new(),
                Type::Integer,
                span,
            )
        };
        let parts: Vec<_> = as_integers(&first).parts().into_iter().map(add).collect();
        let now = match fraction {
            true => Expr::arithmetic(Arithmetic::Divide, parts[0].clone(), parts[1].clone(), span),
            false => Expr::cell(parts, span),
        };

        let after: Vec<_> = (0..self.draft.plan.moves.len()).map(|by| update(self, &now, by)).collect();
        self.stored.push(Stored {
            register,
            first: as_integers(&first),
            after: after.iter().map(as_integers).collect(),
        });
        Lowered { first, now, after }
    }

    /// Where moves can loop, a term such as `1 / speed` over a multiple of every divisor that it can have. The search
    /// for the best path needs the sum to be an integer.
    fn over_multiple(&self, term: &Expr) -> Option<(Expr, i64)> {
        let (plan, mut multiples) = (&self.draft.plan, false);
        let whole = term.replace(Reads::all(), &mut |part| {
            let (Op::Arithmetic(Arithmetic::Divide), [number, divisor]) = (&part.op, &part.args[..]) else {
                return None;
            };
            let largest = divisor
                .ty
                .is_scalar()
                .then(|| plan.ranges().of(divisor).magnitude())
                .filter(|largest| *largest <= 30)?;
            let multiple = Expr::integer((1..=largest as i64).try_fold(1, lcm)?);
            let share = Expr::arithmetic(Arithmetic::FloorDivide, multiple.clone(), divisor.clone(), part.span);
            multiples = true;
            Some(Expr::arithmetic(Arithmetic::Divide, number.clone().times(share), multiple, part.span))
        });

        let loops = matches!(plan.order, Order::Cyclic) && plan.history.is_none() && self.draft.length().open;
        whole.over_constant().filter(|(whole, _)| multiples && loops && plan.ranges().of(whole).magnitude() < 1 << 46)
    }

    /// A term as it is on the start cell.
    fn on_start(&self, term: &Expr) -> Expr {
        term.replace(Reads::PATH, &mut |leaf| match leaf.op {
            Op::Steps => Some(Expr::integer(0)),
            Op::Fact(fact) => self.facts[fact].as_ref().map(|fact| fact.first.clone()),
            _ => None,
        })
    }

    /// A term as it is on the cell where a move lands, written in the state before the move.
    fn on_landing(&self, term: &Expr, by: usize) -> Expr {
        term.replace(Reads::PATH | Reads::HERE, &mut |leaf| match leaf.op {
            Op::Here(axis) => Some(Expr::leaf(Op::Next(axis))),
            Op::Steps => Some(leaf.clone().plus(Expr::integer(1))),
            Op::Fact(fact) => self.facts[fact].as_ref().map(|fact| fact.after[by].clone()),
            _ => None,
        })
    }
}

impl Lowered {
    fn map(self, change: impl Fn(Expr) -> Expr) -> Self {
        Self { first: change(self.first), now: change(self.now), after: self.after.into_iter().map(change).collect() }
    }
}

/// Gives a value that is no direction, and each move's direction. That is a small number if all are known, and else the
/// shortest offset that goes the same way.
fn directions(plan: &Plan, span: Span) -> (Expr, Vec<Expr>) {
    let mut known: Vec<Vec<i64>> = Vec::new();
    let numbered = plan.moves.iter().map(|rule| {
        let offset = rule.fixed_offset().or_else(|| {
            // Along one axis, the sign is the direction.
            let step = plan.ranges_on(rule)?.step;
            let signs: Option<Vec<_>> = step[..plan.axes()]
                .iter()
                .map(|part| (part.low.signum() == part.high.signum()).then_some(part.low.signum()))
                .collect();
            signs.filter(|signs| signs.iter().filter(|sign| **sign != 0).count() <= 1)
        })?;
        let divisor = i128::from(offset.iter().fold(0, |divisor, part| gcd(divisor, part.unsigned_abs())).max(1));
        let direction: Vec<_> = offset.iter().map(|part| (i128::from(*part) / divisor) as i64).collect();
        let place = known.iter().position(|other| *other == direction).unwrap_or_else(|| {
            known.push(direction);
            known.len() - 1
        });
        Some(Expr::integer(place as i64 + 1))
    });
    if let Some(numbers) = numbered.collect() {
        return (Expr::integer(0), numbers);
    }

    let step = Expr::coordinates_of(Op::Step, plan.axes());
    let divisor = Expr::call(Function::Max, vec![Expr::call(Function::Gcd, step.clone()), Expr::integer(1)]);
    let shortest = step.into_iter().map(|part| Expr::arithmetic(Arithmetic::FloorDivide, part, divisor.clone(), span));
    (
        Expr::cell(vec![Expr::integer(2); plan.axes()], span),
        vec![Expr::cell(shortest.collect(), span); plan.moves.len()],
    )
}
