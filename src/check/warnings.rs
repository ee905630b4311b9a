//! The warnings that need no values from the input.

use super::checker::Checker;
use super::declarations::Meaning;
use super::model::CellsItem;
use super::rules::Rule;
use super::sites::Site;
use crate::diagnostic::{Class, Code, Diagnostic, Span, nearest};
use crate::expr::{Env, Expr, Reads, Value};
use crate::syntax::tree::{Name, Shape, Statement, StatementKind};

/// Of a longer list of offsets, the rest is not looked at.
const MAX_OFFSETS: usize = 10_000;

const WALK: Reads = Reads::HERE.union(Reads::MOVE).union(Reads::PATH);

impl Checker<'_> {
    pub fn allow(&mut self, name: &Name) {
        let warnings = || Code::ALL.iter().copied().filter(|code| code.class() == Class::Warning);
        if let Some(code) = warnings().find(|code| code.name() == name.text) {
            return self.model.allowed.push(code);
        }
        let meant = nearest(&name.text, warnings().map(Code::name));
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("`allow` silences {}", warnings().map(Code::name).collect::<Vec<_>>().join(", ")),
        };
        let report = Diagnostic::new(Code::UnknownName, format!("there is no warning called `{}`", name.text));
        self.report(report.at(name.span, "not the code of a warning").help(help).write(meant));
    }

    pub fn warn_if_hiding(&mut self, name: &Name) {
        let meaning = match name.text.as_str() {
            "count" => "the number of paths",
            "exists" => "whether there is a path",
            "best" => "the optimum",
            "here" => "the cell stood on",
            "next" => "the cell that a move lands on",
            "step" => "the offset of a move",
            _ => return,
        };
        let report = Diagnostic::new(Code::HiddenName, format!("this hides the built-in `{}`", name.text))
            .at(name.span, format!("`{}` now means this, and no longer {meaning}", name.text))
            .help("give it another name");
        self.report(report);
    }

    pub fn warn_of_power(&mut self, base: &Expr, exponent: &Expr, span: Span) {
        if base.reads.intersects(WALK) && exponent.reads.intersects(WALK) {
            let report = Diagnostic::new(Code::Power, "`^` is a power, not an exclusive or")
                .at(span, "both sides change along the path")
                .help("for the exclusive or, write `xor(a, b)`; if a power is meant, write `allow power`");
            self.report(report);
        }
    }

    pub fn warn_of_traps(&mut self) {
        let rules = &self.model.rules;
        let mut reports: Vec<_> = self.default_end().into_iter().chain(self.unused()).collect();
        for (site, rules) in
            [(Site::Keep, &rules.keeps), (Site::Require, &rules.requires), (Site::Forbid, &rules.forbids)]
        {
            reports.extend(rules.iter().filter_map(|rule| self.weak_rule(site, rule)));
        }
        reports.into_iter().for_each(|report| self.report(report));
    }

    fn weak_rule(&self, site: Site, rule: &Rule) -> Option<Diagnostic> {
        let reads = rule.condition.reads & WALK;
        if reads.is_empty() {
            let report =
                Diagnostic::new(Code::ConstantRule, format!("this {} is the same for every path", site.name()))
                    .at(rule.span, "it reads nothing of the cell, the move or the path")
                    .help(format!("the cell stood on is `here`, or `{}`", self.cell_pattern()))
                    .help("a promise about the input is `assume …`");
            return Some(report.reword("keep", "assume").reword("require", "assume"));
        }

        match site {
            Site::Forbid if reads == Reads::HERE => Some(
                Diagnostic::new(Code::ConstantRule, "this `forbid` reads only the cell that a move leaves")
                    .at(rule.span, "a path may still land there, and end there")
                    .help("to keep paths off these cells, write `block where …`; to let none leave, `stop where …`")
                    .reword("forbid", "block where")
                    .reword("forbid", "stop where"),
            ),
            Site::Require if reads == Reads::HERE && self.has_one_end() => Some(
                Diagnostic::new(Code::LateRule, "this `require` is tested on the one end cell only")
                    .at(rule.span, "so it holds for every path, or for none")
                    .help("for a rule that holds on every cell of the path, write `keep` in place of `require`")
                    .reword("require", "keep"),
            ),
            _ => None,
        }
    }

    /// The statement below which a new rule reads best.
    pub fn last_rule(&self) -> Span {
        use StatementKind::*;
        let is_a_rule = |statement: &&Statement| !matches!(statement.kind, Example(_) | Print(_) | Mod(_) | Broken(_));
        self.spec.statements.iter().rfind(is_a_rule).map(|statement| statement.span).unwrap_or_default()
    }

    fn has_one_end(&self) -> bool {
        let mut items = self.model.ends.iter().flat_map(|&set| &self.model.cell_sets[set].items);
        match (items.next(), items.next()) {
            (Some(CellsItem::Listed { value, .. }), None) => value.ty == self.cell_type(),
            _ => self.model.ends.is_empty() && self.model.rules.closed.is_none(),
        }
    }

    fn default_end(&self) -> Option<Diagnostic> {
        if !self.model.ends.is_empty() || self.model.rules.closed.is_some() {
            return None;
        }
        let message = "without an `end`, a path counts only if it finishes where every axis is highest";
        let report = Diagnostic::new(Code::DefaultEnd, message).add_statement(self.last_rule(), "end anywhere");
        if let Some(length) = self.model.lengths.first() {
            let help = "to count every walk of this length, write `end anywhere`; otherwise name the cell with `end`";
            return Some(report.at(length.span, "a path of this length must also finish there").help(help));
        }
        let help =
            "name the cell with `end`, as in `end (n, 0)` for paths that come back down, or write `end anywhere`";
        Some(report.at(self.falling_move()?, "this move goes down, but the default end is at the top").help(help))
    }

    /// On `x, y`: a constant offset that makes `y` smaller, if none makes `x` smaller.
    fn falling_move(&self) -> Option<Span> {
        let mut env = self.has_x_and_y().then(|| Env::new(self.budget))?;
        let mut falling = None;
        for rule in self.model.rules.moves.iter().filter(|rule| rule.offsets.reads.is_empty()) {
            let offsets = match env.value(&rule.offsets) {
                Ok(Value::List(list)) => list.iter().take(MAX_OFFSETS).collect(),
                other => Vec::from_iter(other),
            };
            for offset in offsets {
                match offset.coordinates()[..] {
                    [..0, _] => return None,
                    [_, ..0] => falling = falling.or(Some(rule.span)),
                    _ => {}
                }
            }
        }
        falling
    }

    fn unused(&self) -> impl Iterator<Item = Diagnostic> {
        self.names.all.iter().filter(|known| !known.used).filter_map(|known| {
            let name = &known.name.text;
            let help = match known.meaning {
                Meaning::Axis(_) | Meaning::Broken => return None,
                Meaning::Param(_) | Meaning::Let(_) | Meaning::Function(_) => "use it, or remove it".into(),
                Meaning::Track { .. } => format!("a track alone bars nothing: add a rule such as `keep {name} >= 0`"),
                Meaning::Layer { characters: true, .. } => {
                    format!("no character means anything by itself: for walls, write `block where {name} == '#'`")
                }
                Meaning::Layer { .. } => {
                    format!("use it, as in `block where {name} == 1` or `maximize path_sum({name})`")
                }
                Meaning::Input { item, .. } => match item.shape {
                    Shape::Integer | Shape::Fraction | Shape::Cell => return None,
                    Shape::Cells { .. } => format!("say what these cells are: `block {name}` or `must visit {name}`"),
                    Shape::Edges { .. } => format!("to bar these edges, write `block {name}`"),
                    _ => "use it, or write `allow unused` if it only has to be skipped".into(),
                },
            };
            let report = Diagnostic::new(Code::Unused, format!("`{name}` is never used"));
            let report = report.at(known.name.span, "this has no effect on the answer").help(help);
            let uses: &[&str] = match known.meaning {
                Meaning::Input { item, .. } if matches!(item.shape, Shape::Cells { .. }) => &["block", "must visit"],
                Meaning::Input { item, .. } if matches!(item.shape, Shape::Edges { .. }) => &["block"],
                _ => &[],
            };
            Some(
                uses.iter().fold(report, |report, opening| {
                    report.add_statement(self.last_rule(), format!("{opening} {name}"))
                }),
            )
        })
    }
}
