//! The rest of a path as a plan of its own, so that any engine can count the ways to finish it.

use std::sync::Arc;

use super::Plan;
use super::lower::only_cell;
use crate::diagnostic::{Fallible, Span};
use crate::expr::{CellSet, Env, Expr, Function, List, Op, Region, Type, Value};
use crate::host::Budget;

impl Plan {
    /// The plan of the ways to go on from `state`, which was reached over `cells` at these costs. A tour must not be
    /// closed yet.
    pub fn resumed(&self, cells: &[&[i64]], state: &[i64], costs: &[i64], budget: &Budget) -> Fallible<Self> {
        let (mut plan, (cell, rest)) = (self.clone(), state.split_at(self.axes()));
        (plan.start, plan.starts, plan.start_weight) = (only_cell(cell), Region::point(cell), Expr::integer(1));
        plan.choices.clear();
        plan.start_costs = costs.iter().copied().map(Expr::integer).collect();
        for (register, value) in plan.registers.iter_mut().zip(&rest[1..]) {
            register.first = Expr::integer(*value);
        }

        plan.longest = plan.longest.map(|longest| longest.saturating_sub(cells.len() as u64 - 1));
        if let Some(length) = &mut plan.length {
            let made = rest[0];
            length.least = (length.least - made).max(0);
            length.most -= if length.open { 0 } else { made };
            plan.substitute(|leaf| (leaf.op == Op::Steps).then(|| leaf.clone().plus(Expr::integer(made))));
        }

        // What the path has used is closed to the rest of it.
        let Some(history) = self.history.as_ref() else { return Ok(plan) };
        if history.tour {
            plan.ends = plan.ends.intersection(&Region::point(cells[0]));
            plan.end = Expr::all([only_cell(cells[0]), plan.end]);
        }
        // A tour that is under way is a path to its start, which may not be its second move.
        let under_way = history.tour && cells.len() > 1;
        if history.no_retracing || (under_way && cells.len() == 2) {
            plan.bar_edges(cells);
        }

        if history.no_revisits {
            let mut used = CellSet::new(cell.len(), cells.len());
            let (mut env, mut met) = (Env::new(budget), 0);
            for cell in &cells[usize::from(under_way)..cells.len() - 1] {
                used.insert(cell);
                env.here[..cell.len()].copy_from_slice(cell);
                met += u64::from(env.holds(&history.mandatory)?);
            }
            let used = Expr::new(
                Op::Member(Arc::new(used)),
                Expr::coordinates_of(Op::Here, cell.len()),
                Type::Truth,
                Span::default(),
            );
            if let Some(rest) = &mut plan.history {
                rest.tour &= !under_way;
                rest.mandatory_cells -= met;
                rest.mandatory = Expr::all([history.mandatory.clone(), used.negated()]);
            }
            plan.close_cells(used);
        }
        Ok(plan)
    }

    fn guard_each_move(&mut self, guard: &Expr) {
        self.moves.iter_mut().for_each(|rule| rule.late_guard = Expr::all([guard.clone(), rule.late_guard.clone()]));
    }

    /// A slide passes over what the path has used but stops at what is blocked, so with slides this is a guard.
    fn close_cells(&mut self, test: Expr) {
        if self.has_slides() {
            self.guard_each_move(&test.on_cell(&Expr::coordinates_of(Op::Next, self.axes())).negated());
        } else {
            self.blocked = Expr::any([test, self.blocked.clone()]);
        }
    }

    /// Bars the edge from each of these cells to the next.
    fn bar_edges(&mut self, cells: &[&[i64]]) {
        let (axes, span) = (self.axes(), Span::default());
        let edges = cells.windows(2).map(|pair| Value::edge(Value::cell(pair[0]), Value::cell(pair[1])));
        if self.has_slides() {
            let ends = [Op::Here, Op::Next].map(|cell| Expr::cell(Expr::coordinates_of(cell, axes), span));
            let edge = Expr::new(Op::Call(Function::Edge), ends.into(), Type::Edge, span);
            let used = Expr::constant(Value::list(List::Items(edges.collect())), Type::list(Type::Edge), span);
            self.guard_each_move(&Expr::new(Op::In, vec![edge, used], Type::Truth, span).negated());
        } else {
            let barred = Arc::make_mut(self.barred.get_or_insert_with(|| Arc::new(CellSet::new(2 * axes, 0))));
            edges.for_each(|edge| _ = barred.insert(&edge.coordinates()));
        }
    }
}
