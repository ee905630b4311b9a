//! A jump to any cell of a set as a walk through a **hub**, so that it costs one move a cell and not one a pair.
//!
//! The cells are sorted into a chain for each class, in which those that a guard allows from any cell are the ones from
//! some place on. A path enters the chain there, passes along it, and lands when it likes.

use std::sync::Arc;

use super::passes::RUNNING_SUMS;
use super::{Move, Order, Plan, Reason};
use crate::diagnostic::Fallible;
use crate::expr::{
    Arithmetic, Comparison, Env, Expr, Interval, Layer, Linear, List, Op, Reads, Storage, Type, Value, Variable,
};
use crate::host::{Budget, Reservation, sorted_order};

/// A jump to fewer cells is as quickly tried on each.
const LEAST_TARGETS: f64 = 12.0;
const MOST_CELLS: u128 = 1 << 24;
const LANDING: Reads = Reads::NEXT.union(Reads::VARIABLE);

/// A move whose loops name the cell that it lands on, wherever it comes from.
struct Jump {
    /// Each has no loops, and the rules that read the state left, or the one reached.
    entry: Move,
    exit: Move,
    loops: Vec<(Variable, Expr)>,
    target: Vec<Expr>,
    /// The guard that reads only the cell landed on.
    filter: Expr,
    /// Values of the cell left and of the cell landed on. Those of the last pair are compared, and the others equal.
    keys: Vec<[Expr; 2]>,
    comparison: Comparison,
}

/// A cell that can be landed on: its place in the region, its keys, and the values of the loops.
struct Target {
    place: usize,
    keys: Vec<i64>,
    values: Vec<Value>,
}

impl Reason {
    pub fn for_hubs() -> Self {
        let text = "a jump to any cell of a set goes through one hub a class, so it costs one move a cell".into();
        Self { pass: RUNNING_SUMS, text }
    }
}

impl Plan {
    /// At most how many moves leave a cell and its hubs in [`Self::with_hubs`], if that has any.
    pub fn moves_with_hubs(&self) -> Option<f64> {
        let is_plain = self.history.is_none() && self.barred.is_none() && !self.is_family && !self.grid.wraps();
        let is_small = self.axes() <= 2 && self.region.is_bounded() && self.region.cells() <= MOST_CELLS;
        let suits = is_plain && is_small && self.allows(RUNNING_SUMS);
        (suits && self.moves.iter().any(|rule| self.jump(rule).is_some())).then_some(())?;
        let moves =
            |rule: &Move| self.jump(rule).map_or(self.choices_in_loops(rule) * self.choices_in_slide(rule), |_| 6.0);
        Some(self.moves.iter().map(moves).sum())
    }

    /// A plan with the same tally and far fewer moves, and the memory of its tables. The path to an error is not one
    /// of the puzzle's.
    pub fn with_hubs(&self, budget: &Budget) -> Option<(Self, Reservation)> {
        let mut plan = self.with_steps_in_a_register();
        let register =
            plan.add_register("the hub that a jump is in", Expr::integer(0), Interval::point(0), self.start.span);
        let hub_is = |hub: i64| Expr::leaf(Op::Register(register)).compare(Comparison::Equal, Expr::integer(hub));
        let (mut moves, mut hubs, mut memory) = (Vec::new(), 0, budget.empty_reservation("the hubs of jumps"));
        for rule in &plan.moves {
            let rule = Move { early_guard: Expr::all([hub_is(0), rule.early_guard.clone()]), ..rule.clone() };
            let Some(jump) = plan.jump(&rule) else {
                moves.push(rule);
                continue;
            };
            let comparisons = if jump.comparison == Comparison::NotEqual {
                vec![Comparison::Less, Comparison::Greater]
            } else {
                vec![jump.comparison]
            };
            for comparison in comparisons {
                hubs += 1;
                memory
                    .grow(
                        (160 + 32 * jump.keys.len() as u64 + 64 * jump.loops.len() as u64) * self.region.cells() as u64,
                    )
                    .ok()?;
                let [mut entry, mut onward, mut exit] = jump.moves(comparison, &plan, budget).ok()??;
                for within in [&mut onward, &mut exit] {
                    within.early_guard = Expr::all([hub_is(hubs), within.early_guard.clone()]);
                }
                (entry.updates[register], exit.updates[register]) = (Expr::integer(hubs), Expr::integer(0));
                moves.extend([entry, onward, exit]);
            }
        }

        (hubs > 0).then_some(())?;
        plan.registers[register].range = Interval::new(0, hubs);
        plan.keep = Expr::any([hub_is(0).negated(), plan.keep]);
        plan.require = Expr::all([hub_is(0), plan.require]);
        (plan.moves, plan.order, plan.longest) = (moves, Order::Cyclic, None);
        Some((plan, memory))
    }

    /// If the loops of a move name the cell that it lands on: that cell, and the move without any `step` in its rules.
    fn with_target(&self, rule: &Move) -> Option<(Vec<Expr>, Move)> {
        (!rule.loops.is_empty() && !rule.slide && self.choices_in_loops(rule) >= LEAST_TARGETS).then_some(())?;
        let landing = |(axis, offset): (usize, &Expr)| {
            let mut landing = Linear::of(offset);
            landing.add(&Expr::leaf(Op::Here(axis)), 1)?;
            Some(landing.to_expr()).filter(|landing| landing.reads == Reads::VARIABLE)
        };
        let target = rule.offset.iter().enumerate().map(landing).collect::<Option<Vec<_>>>()?;

        let step = |node: &Expr| {
            let Op::Step(axis) = node.op else { return None };
            let [next, here] = [Op::Next, Op::Here].map(|cell| Expr::leaf(cell(axis)));
            Some(Expr::arithmetic(Arithmetic::Subtract, next, here, node.span))
        };
        let mut rule = rule.clone();
        rule.rewrite(|expr| expr.replace(Reads::STEP, &mut |node| step(node)));
        Some((target, rule))
    }

    /// If a move jumps to any cell of a list: integers of the state left that tell where it leads, and at what cost.
    /// They may not tell whether it leads back to that very state.
    pub fn origin_of_jump(&self, rule: &Move) -> Option<Vec<Expr>> {
        (self.barred.is_none() && !self.grid.wraps()).then_some(())?;
        let (target, rule) = self.with_target(rule)?;
        let changes_nothing = rule.updates.iter().enumerate().all(|(place, update)| update.op == Op::Register(place));
        let guards = rule.early_guard.conjuncts().iter().chain(rule.late_guard.conjuncts());
        let guards = guards.filter(|guard| !(changes_nothing && says_that_it_moves(guard, &target)));
        let lists = rule.loops.iter().map(|(_, list)| list);

        let (mut origins, mut is_plain) = (Vec::new(), true);
        for expr in lists.chain(guards).chain([&rule.weight]).chain(&rule.updates).chain(&rule.costs) {
            expr.walk(|node| {
                is_plain &= !matches!(node.op, Op::Where(_));
                let reads_origin = node.reads.intersects(Reads::HERE | Reads::REGISTERS);
                let is_whole = reads_origin && node.ty.is_scalar() && !node.reads.intersects(LANDING);
                origins.extend(is_whole.then(|| node.clone()));
                reads_origin && !is_whole
            });
        }
        // A jump that reads the whole cell is another from each.
        let reads = |axis: usize| origins.iter().any(|origin| origin.op == Op::Here(axis));
        (is_plain && !(0..self.axes()).all(reads)).then_some(origins)
    }

    fn jump(&self, rule: &Move) -> Option<Jump> {
        rule.loops.iter().all(|(_, list)| list.as_constant().is_some()).then_some(())?;
        let (target, rule) = self.with_target(rule)?;
        let unchanged: Vec<_> = (0..rule.updates.len()).map(|register| Expr::leaf(Op::Register(register))).collect();
        let (costs, always) = (vec![Expr::integer(0); rule.costs.len()], Expr::truth(true));
        let idle = Move {
            loops: Vec::new(),
            early_guard: always.clone(),
            late_guard: always,
            weight: Expr::integer(1),
            updates: unchanged,
            costs,
            ..rule.clone()
        };
        let (mut entry, mut exit) = (idle.clone(), idle);

        let (mut filters, mut keys, mut compared, mut must_move) = (Vec::new(), Vec::new(), None, false);
        for guard in rule.early_guard.conjuncts().iter().chain(rule.late_guard.conjuncts()) {
            match apart(guard) {
                _ if !guard.reads.intersects(LANDING) => {
                    entry.early_guard = Expr::all([entry.early_guard, guard.clone()])
                }
                _ if guard.reads_only(LANDING) => filters.push(guard.clone()),
                _ if !guard.reads.contains(Reads::HERE) => {
                    exit.late_guard = Expr::all([exit.late_guard, guard.clone()])
                }
                _ if says_that_it_moves(guard, &target) => must_move = true,
                Some((pair, Comparison::Equal)) => keys.push(pair),
                key => compared.replace(key?).is_none().then_some(())?,
            }
        }
        // The hub tries this guard on fewer cells than the move would, and could miss its error.
        (!self.ranges_before(&rule).can_fail(&exit.late_guard)).then_some(())?;

        let place = [Op::Here, Op::Next].map(|cell| self.place_of(cell));
        let is_strict = |([left, reached], comparison): &([Expr; 2], Comparison)| {
            let cells = [Expr::coordinates_of(Op::Next, self.axes()), target.clone()];
            !comparison.holds(std::cmp::Ordering::Equal) && cells.iter().any(|cell| left.on_cell(cell) == *reached)
        };
        let (pair, comparison) = match compared {
            Some(compared) => (!must_move || is_strict(&compared)).then_some(compared)?,
            None if must_move => (place, Comparison::NotEqual),
            None => ([0, 0].map(Expr::integer), Comparison::LessOrEqual),
        };
        keys.push(pair);

        // Registers change on landing, so what is worked out on the way in must read only the state left.
        let end_of = |expr: &Expr| {
            if expr.reads.contains(Reads::HERE) { (!expr.reads.intersects(LANDING)).then_some(0) } else { Some(1) }
        };
        (!rule.updates.iter().any(|update| update.reads.contains(Reads::HERE))).then_some(())?;
        exit.updates = rule.updates.clone();
        [&mut entry, &mut exit][end_of(&rule.weight)?].weight = rule.weight.clone();
        for (part, cost) in rule.costs.iter().enumerate() {
            [&mut entry, &mut exit][end_of(cost)?].costs[part] = cost.clone();
        }
        Some(Jump { entry, exit, loops: rule.loops, target, filter: Expr::all(filters), keys, comparison })
    }

    /// The place of `Op::Here` or `Op::Next` among the cells of the region.
    fn place_of(&self, cell: fn(usize) -> Op) -> Expr {
        let along = |axis: usize| Expr::leaf(cell(axis)).plus(Expr::integer(self.region.low[axis].saturating_neg()));
        (1..self.axes())
            .fold(along(0), |place, axis| place.times(Expr::integer(self.region.side(axis) as i64)).plus(along(axis)))
    }
}

/// A comparison as one between a value of the cell left and a value of the cell landed on.
fn apart(guard: &Expr) -> Option<([Expr; 2], Comparison)> {
    let (Linear { constant, terms }, comparison) = Linear::of_comparison(guard)?;
    let mut ends = [Linear { constant, terms: Vec::new() }, Linear::default()];
    for (term, factor) in terms {
        match term.reads {
            Reads::HERE => ends[0].terms.push((term, factor)),
            reads if LANDING.contains(reads) => ends[1].terms.push((term, factor.checked_neg()?)),
            _ => return None,
        }
    }
    Some((ends.each_ref().map(Linear::to_expr), comparison))
}

/// Whether the guard says no more and no less than that the cell landed on is another.
fn says_that_it_moves(guard: &Expr, target: &[Expr]) -> bool {
    let differs = |axis: usize, part: &Expr| {
        let (here, ends) = (Expr::leaf(Op::Here(axis)), [Expr::leaf(Op::Next(axis)), target[axis].clone()]);
        let Some((linear, Comparison::NotEqual)) = Linear::of_comparison(part) else { return false };
        let cancels = |end: &Expr, sign: i64| {
            let mut rest = linear.clone();
            rest.add(end, sign).and(rest.add(&here, -sign)).is_some() && rest == Linear::default()
        };
        ends.iter().any(|end| cancels(end, 1) || cancels(end, -1))
    };
    guard.disjuncts().len() == target.len()
        && guard.disjuncts().iter().enumerate().all(|(axis, part)| differs(axis, part))
}

impl Jump {
    /// The moves into the hub, along it and out of it; `None` if two values of the loops name one cell.
    fn moves(&self, comparison: Comparison, plan: &Plan, budget: &Budget) -> Fallible<Option<[Move; 3]>> {
        let (region, cells, axes) = (&plan.region, plan.region.cells() as usize, plan.axes());
        let (mut env, mut targets, mut is_taken) = (Env::new(budget), Vec::new(), vec![false; cells]);
        if !self.list(0, plan, &mut env, &mut targets, &mut is_taken)? {
            return Ok(None);
        }

        // Along a chain, the comparison holds of ever more of the cells left.
        let (class, rises) = (self.keys.len() - 1, matches!(comparison, Comparison::Less | Comparison::LessOrEqual));
        let order = |a: &[i64], b: &[i64]| {
            a[..class].cmp(&b[..class]).then(if rises { a[class].cmp(&b[class]) } else { b[class].cmp(&a[class]) })
        };
        let sorted = sorted_order(targets.len(), &|a, b| order(&targets[a].keys, &targets[b].keys), budget)?;
        let sorted: Vec<_> = sorted.into_iter().map(|index| &targets[index]).collect();

        let (mut firsts, mut followers) = (vec![None; cells], vec![None; cells]);
        for pair in sorted.windows(2).filter(|pair| pair[0].keys[..class] == pair[1].keys[..class]) {
            followers[pair[0].place] = Some(pair[1].place);
        }
        for (place, first) in firsts.iter_mut().enumerate() {
            env.here[..axes].copy_from_slice(&region.cell_at(place as u128));
            env.tick(100)?;
            if !env.holds(&plan.blocked)? {
                let keys = self.keys.iter().map(|[left, _]| env.integer(left)).collect::<Fallible<Vec<_>>>()?;
                let is_passed = |it: &&Target| {
                    if it.keys[..class] == keys[..class] {
                        !comparison.holds(keys[class].cmp(&it.keys[class]))
                    } else {
                        it.keys[..class] < keys[..class]
                    }
                };
                *first = sorted
                    .get(sorted.partition_point(is_passed))
                    .filter(|it| it.keys[..class] == keys[..class])
                    .map(|it| it.place);
            }
        }

        let mut exit = Move { offset: vec![Expr::integer(0); axes], ..self.exit.clone() };
        for (depth, (variable, list)) in self.loops.iter().enumerate() {
            let mut values = vec![targets.first().map_or(Value::Int(0), |it| it.values[depth].clone()); cells];
            targets.iter().for_each(|target| values[target.place] = target.values[depth].clone());
            let values = Expr::constant(Value::list(List::from_values(values)), list.ty.clone(), list.span);
            let value = Expr::new(
                Op::Index,
                vec![values, plan.place_of(Op::Here).plus(Expr::integer(1))],
                list.ty.element(),
                list.span,
            );
            exit.rewrite(|expr| {
                expr.replace(Reads::VARIABLE, &mut |it| (it.op == Op::Variable(*variable)).then(|| value.clone()))
            });
        }
        let costs = vec![Expr::integer(0); exit.costs.len()];
        let onward = Move { early_guard: Expr::truth(true), weight: Expr::integer(1), costs, ..self.entry.clone() };
        Ok(Some([leading_to(&firsts, &self.entry, plan), leading_to(&followers, &onward, plan), exit]))
    }

    /// Lists the targets for the loops from `depth` on, and returns whether each is another cell.
    fn list(
        &self,
        depth: usize,
        plan: &Plan,
        env: &mut Env,
        targets: &mut Vec<Target>,
        is_taken: &mut [bool],
    ) -> Fallible<bool> {
        if let Some((variable, list)) = self.loops.get(depth) {
            for value in env.list(list)?.iter() {
                env.variables.push((*variable, value));
                let are_different = self.list(depth + 1, plan, env, targets, is_taken)?;
                env.variables.pop();
                if !are_different {
                    return Ok(false);
                }
            }
            return Ok(true);
        }

        env.tick(100)?;
        let cell = self.target.iter().map(|part| env.integer(part)).collect::<Fallible<Vec<_>>>()?;
        env.next[..cell.len()].copy_from_slice(&cell);
        env.here = env.next;
        // Rules that the walker would try on a cell that it cannot land on are tried too, for their errors.
        let is_open = plan.region.contains(&cell) && !env.holds(&plan.blocked)?;
        let wanted = |expr: &Expr| is_open || !expr.reads.contains(Reads::NEXT);
        if (wanted(&self.filter) && !env.holds(&self.filter)?) || !self.keys.iter().all(|[_, reached]| wanted(reached))
        {
            return Ok(true);
        }
        let keys = self.keys.iter().map(|[_, reached]| env.integer(reached)).collect::<Fallible<_>>()?;
        if !is_open {
            return Ok(true);
        }
        let place = plan.region.place_of(&cell) as usize;
        targets.push(Target { place, keys, values: env.variables.iter().map(|(_, value)| value.clone()).collect() });
        Ok(!std::mem::replace(&mut is_taken[place], true))
    }
}

/// The move, made to lead from each cell to the one at this place, if it has one.
fn leading_to(places: &[Option<usize>], rule: &Move, plan: &Plan) -> Move {
    let (region, here) = (&plan.region, Expr::coordinates_of(Op::Here, plan.axes()));
    let layer = |value: &dyn Fn(usize, usize) -> i64| {
        let values: Vec<_> =
            places.iter().enumerate().map(|(from, to)| to.map_or(0, |to| value(from, to) as i32)).collect();
        let bounds =
            values.iter().fold((0, 0), |(low, high), value| (i64::from(*value).min(low), i64::from(*value).max(high)));
        let strides = if here.len() == 1 { vec![1] } else { vec![region.side(1) as isize, 1] };
        let layer = Layer {
            name: "a hub".into(),
            region: region.clone(),
            storage: Storage::Narrow(values),
            bounds,
            origin: 0,
            strides,
        };
        Expr::new(Op::Layer(Arc::new(layer)), here.clone(), Type::Integer, rule.span)
    };
    let width = region.side(here.len() - 1) as usize;
    let along = |axis: usize, place: usize| (if axis + 1 == here.len() { place % width } else { place / width }) as i64;
    let offset = (0..here.len()).map(|axis| layer(&|from, to| along(axis, to) - along(axis, from))).collect();
    let leads_on = layer(&|_, _| 1).compare(Comparison::Equal, Expr::integer(1));
    Move { early_guard: Expr::all([rule.early_guard.clone(), leads_on]), offset, ..rule.clone() }
}
