//! Registers that remember which cells or values a path has seen.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::expr::{Arithmetic, CellSet, Comparison, Env, Expr, Function, Interval, List, Op, Ranges, Type, Value};
use crate::plan::draft::Draft;
use crate::plan::history::{set_has, set_size, set_with};
use crate::plan::passes::{COUNTERS, MASKS};
use crate::plan::{Order, Plan};

/// The most members of a set that is kept as the bits of a register.
const MAX_BITS: i64 = 62;

/// A set in a register, in either of its forms.
#[derive(Clone, Copy)]
pub(super) enum SetForm {
    /// Member `k`, from 1 to this many, is bit `k - 1`; 0 is no member.
    Bits(i64),
    /// The register holds the number that the evaluator gives the set.
    Numbered,
}

impl SetForm {
    /// The best form for a set of so many possible members.
    pub fn of_at_most(count: u128, draft: &Draft<'_>) -> Self {
        if count <= MAX_BITS as u128 && draft.allows(MASKS) { Self::Bits(count as i64) } else { Self::Numbered }
    }

    pub fn range(self) -> Interval {
        Interval::new(0, if let Self::Bits(count) = self { (1 << count) - 1 } else { i64::MAX })
    }

    fn bit(count: i64, member: Expr) -> Expr {
        let bits = List::integers((0..=count).map(|member| (1 << member) >> 1).collect());
        let bits = Expr::constant(Value::list(bits), Type::list(Type::Integer), member.span);
        Expr::new(Op::Index, vec![bits, member.plus(Expr::integer(1))], Type::Integer, Span::default())
    }

    pub fn with(self, set: Expr, member: Expr) -> Expr {
        match self {
            Self::Bits(count) => Expr::call(Function::BitOr, vec![set, Self::bit(count, member)]),
            Self::Numbered => set_with(set, member),
        }
    }

    pub fn has(self, set: Expr, member: Expr) -> Expr {
        match self {
            Self::Bits(count) => Expr::call(Function::BitAnd, vec![set, Self::bit(count, member)])
                .compare(Comparison::NotEqual, Expr::integer(0)),
            Self::Numbered => set_has(set, member),
        }
    }

    pub fn size(self, set: Expr) -> Expr {
        match self {
            Self::Bits(_) => Expr::call(Function::Popcount, vec![set]),
            Self::Numbered => set_size(set),
        }
    }

    /// How integers in `range` become members, counted from 1.
    pub fn numbering(self, value: Expr, range: Interval) -> Expr {
        match self {
            Self::Bits(_) => Expr::arithmetic(Arithmetic::Subtract, value, Expr::integer(range.low), Span::default())
                .plus(Expr::integer(1)),
            Self::Numbered => value,
        }
    }
}

/// A value carried along the path: on the start, in a state, and after a move from that state.
#[derive(Clone)]
pub(super) struct Carried {
    pub first: Expr,
    pub now: Expr,
    pub after: Expr,
}

/// Makes one register for each set of cells whose visits are counted.
pub(super) struct Visits {
    /// The coordinates of the start cell.
    pub origin: Vec<Expr>,
    /// Holds on a move that lands where the path has not been, if that takes no memory to tell.
    pub lands_on_new_cell: Option<Expr>,
    /// The tests that already have a register, which a second use shares.
    counted: Vec<(Expr, Carried)>,
}

impl Visits {
    pub fn new(plan: &Plan, origin: Vec<Expr>) -> Self {
        let next = Expr::coordinates_of(Op::Next, plan.axes());
        let lands_on_new_cell = match &plan.history {
            Some(history) if history.tour => Some(Expr::any(
                next.into_iter().zip(&origin).map(|(at, origin)| at.compare(Comparison::NotEqual, origin.clone())),
            )),
            Some(history) if history.no_revisits => Some(Expr::truth(true)),
            _ => (!matches!(plan.order, Order::Cyclic)).then(|| Expr::truth(true)),
        };
        Self { origin, lands_on_new_cell, counted: Vec::new() }
    }

    /// How many different cells that pass `test` the path has stood on.
    pub fn visited(&mut self, draft: &mut Draft<'_>, test: &Expr, name: &str, span: Span) -> Carried {
        let test = draft.folder.simplify(test, &Ranges::on(&draft.plan.region));
        if let Some((_, carried)) = self.counted.iter().find(|(known, _)| *known == test) {
            return carried.clone();
        }

        let [here, next] = [Op::Here, Op::Next].map(|cell| Expr::coordinates_of(cell, draft.plan.axes()));
        let now = Expr::leaf(Op::Register(draft.plan.registers.len()));
        let (first, after, range, form) = match self.lands_on_new_cell.clone().filter(|_| draft.allows(COUNTERS)) {
            Some(is_new) => {
                draft.note(COUNTERS, format!("no cell is stood on twice, so {name} is a counter and not a set"));
                let most = match &test.op {
                    Op::Member(set) if set.boxes.is_empty() && test.is_of(Op::Here) => set.points().len() as i64,
                    _ => i64::MAX,
                };
                (test.clone(), now.clone().plus(Expr::all([is_new, test.on_cell(&next)])), Interval::new(0, most), None)
            }
            None if let Some(cells) = few_cells(draft, &test) => {
                draft.note(MASKS, format!("{name} is kept as one bit a cell"));
                let form = SetForm::Bits(cells.points().len() as i64);
                let rank = |cell: &[Expr]| Expr::new(Op::Rank(cells.clone()), cell.to_vec(), Type::Integer, span);
                (
                    form.with(Expr::integer(0), rank(&here)),
                    form.with(now.clone(), rank(&next)),
                    form.range(),
                    Some(form),
                )
            }
            None => {
                let added = |set: Expr, cell: &[Expr]| {
                    Expr::if_else(test.on_cell(cell), set_with(set.clone(), Expr::cell(cell.to_vec(), span)), set)
                };
                (
                    added(Expr::integer(0), &here),
                    added(now.clone(), &next),
                    SetForm::Numbered.range(),
                    Some(SetForm::Numbered),
                )
            }
        };

        let register = draft.plan.add_register(name, first.clone(), range, span);
        draft.plan.set_update(register, &after);
        let [first, now, after] = [first, now, after].map(|set| form.map_or(set.clone(), |form| form.size(set)));
        self.counted.push((test, Carried { first: first.clone(), now: now.clone(), after: after.clone() }));
        Carried { first, now, after }
    }
}

/// The cells that pass the test, if they are quickly found and fit the bits of a register.
fn few_cells(draft: &Draft<'_>, test: &Expr) -> Option<Arc<CellSet>> {
    let region = &draft.plan.region;
    let listed = test
        .disjuncts()
        .iter()
        .all(|part| matches!(&part.op, Op::Member(set) if set.boxes.is_empty() && part.is_of(Op::Here)));
    if !draft.allows(MASKS) || !(listed || Ranges::on(region).cells_passing(test).cells() <= 1 << 20) {
        return None;
    }

    let mut cells = CellSet::new(region.low.len(), 0);
    let found = Env::new(draft.budget).each_cell(test, region, test.span, &mut |_, cell| {
        if cells.points().len() <= MAX_BITS as usize {
            cells.insert(cell);
        }
        Ok(())
    });
    (found.is_ok() && cells.points().len() <= MAX_BITS as usize).then(|| Arc::new(cells))
}
