//! A plan as the recurrence that a contestant would write.

use crate::expr::{Comparison, Expr, Names, Op, Reads, show_cell};
use crate::plan::{Choice, Move, Plan, Register};

const MOST_MOVES: usize = 12;

/// A line for the start, for each move, for what shuts a state, and for the end.
pub(super) fn recurrence(plan: &Plan, names: &Names) -> Vec<String> {
    let writer = Writer { plan, names };
    let mut lines = vec![writer.start()];
    lines.extend(plan.moves.iter().take(MOST_MOVES).map(|rule| writer.transition(rule)));
    if plan.moves.len() > MOST_MOVES {
        lines.push(format!("… and {} more moves", plan.moves.len() - MOST_MOVES));
    }

    let shut = Expr::any([plan.blocked.clone(), plan.keep.negated()]);
    if !shut.is_false() {
        lines.push(format!("{} = 0 if {}", writer.current(), names.show(&shut)));
    }
    if let Some(edges) = &plan.barred {
        lines.push(format!("no move takes one of the {} blocked edges", edges.points().len()));
    }

    lines.push(writer.finish());
    lines
}

struct Writer<'a> {
    plan: &'a Plan,
    names: &'a Names,
}

impl Writer<'_> {
    fn start(&self) -> String {
        let Self { plan, names } = self;
        let (cell, test) = match plan.starts.single() {
            Some(cell) => (cell.iter().map(i64::to_string).collect(), String::new()),
            None => (names.axes.clone(), self.condition("where", &plan.start)),
        };

        // The choices are named as further registers, which no expression of the plan reads.
        let chosen = (1..=plan.choices.len()).map(|number| format!("c{number}"));
        let names =
            &Names { axes: names.axes.clone(), registers: names.registers.iter().cloned().chain(chosen).collect() };
        let as_register = |place: usize| Expr::leaf(Op::Register(plan.registers.len() + place));
        let named = |expr: &Expr| {
            expr.replace(Reads::VARIABLE, &mut |leaf| {
                plan.choices.iter().position(|choice| leaf.op == Op::Variable(choice.variable)).map(as_register)
            })
        };
        let each = |(place, choice): (usize, &Choice)| {
            format!(" for {} in {}", names.show(&as_register(place)), names.show(&choice.list))
        };
        let lists: String = plan.choices.iter().enumerate().map(each).collect();

        let first = |(index, register): (usize, &Register)| match register.first.as_integer() {
            Some(0) if plan.holds_list(index) => "[]".into(),
            Some(value) => value.to_string(),
            None => names.show(&named(&register.first)),
        };
        let state = self.state(cell, "0", plan.registers.iter().enumerate().map(first).collect());
        let costs = Writer { plan, names }.costs(&Vec::from_iter(plan.start_costs.iter().map(named)));
        let sign = if plan.choices.is_empty() { "=" } else { "+=" };
        format!("{state} {sign} {}{test}{lists}{costs}", names.show(&plan.start_weight))
    }

    fn transition(&self, rule: &Move) -> String {
        let names = self.names;
        let after = self.state(landing(rule, names), "steps + 1", self.show_each(&rule.updates));
        let weight = if rule.weight.is_true() { String::new() } else { format!("({}) * ", names.show(&rule.weight)) };
        let each = |(variable, list): &(_, Expr)| {
            format!(" for {} in {}", names.show(&Expr::leaf(Op::Variable(*variable))), names.show(list))
        };
        let lists: String = rule.loops.iter().map(each).collect();
        let slide = if rule.slide { " for k in 1.. up to a blocked cell" } else { "" };
        let guard = self.condition("if", &Expr::all([rule.early_guard.clone(), rule.late_guard.clone()]));
        format!("{after} += {weight}{}{lists}{slide}{guard}{}", self.current(), self.costs(&rule.costs))
    }

    fn finish(&self) -> String {
        let plan = self.plan;
        let end = match &plan.ends {
            ends if ends.single().is_some() => Expr::truth(true),
            ends if *ends == plan.region || !plan.end.is_true() => plan.end.clone(),
            ends => Expr::within(&Expr::coordinates_of(Op::Here, plan.axes()), ends),
        };
        let least = plan.length.map(|length| length.least).filter(|least| *least > 0);
        let long_enough = least.map(|it| Expr::leaf(Op::Steps).compare(Comparison::GreaterOrEqual, Expr::integer(it)));
        let test = Expr::all([end].into_iter().chain(long_enough).chain([plan.require.clone()]));

        let place = plan.ends.single().map(|cell| format!(" on {}", show_cell(cell))).unwrap_or_default();
        let key = plan.goal.key.as_ref().map(|key| format!(", by {}", self.names.show(key))).unwrap_or_default();
        format!("a path counts{place}{}{key}", self.condition("where", &test))
    }

    /// The state that a move leaves.
    fn current(&self) -> String {
        self.state(self.names.axes.clone(), "steps", self.names.registers.clone())
    }

    fn state(&self, cell: Vec<String>, steps: &str, registers: Vec<String>) -> String {
        let steps = self.plan.length.map(|_| steps.to_string()).into_iter().collect();
        format!("ways({})", [cell, steps, registers].concat().join(", "))
    }

    /// The clause that opens with this word, or nothing if the test always holds.
    fn condition(&self, word: &str, test: &Expr) -> String {
        if test.is_true() { String::new() } else { format!(" {word} {}", self.names.show(test)) }
    }

    fn costs(&self, costs: &[Expr]) -> String {
        if costs.is_empty() {
            String::new()
        } else {
            format!(", at the cost {}", self.show_each(costs).join(", then "))
        }
    }

    fn show_each(&self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.names.show(expr)).collect()
    }
}

/// The coordinates of the cell that a move lands on.
fn landing(rule: &Move, names: &Names) -> Vec<String> {
    let moved = |(axis, offset): (usize, &Expr)| match offset.as_integer() {
        Some(0) => names.axes[axis].clone(),
        Some(by @ (1 | -1)) if rule.slide => format!("{} {} k", names.axes[axis], if by > 0 { '+' } else { '-' }),
        _ if rule.slide => format!("{} + k * ({})", names.axes[axis], names.show(offset)),
        _ => names.show(&Expr::leaf(Op::Here(axis)).plus(offset.clone())),
    };
    rule.offset.iter().enumerate().map(moved).collect()
}
