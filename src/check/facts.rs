//! Path facts.

use super::checker::{Checker, mistaken};
use super::model::CellsItem;
use super::places::first_reading;
use super::rules::{Fact, FactKind};
use super::sites::Site;
use super::types::{counted, innermost};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Pending, Reads, Type};
use crate::syntax::tree::{Term, TermKind};

/// The functions whose arguments are worked out elsewhere than where they are called.
pub(super) const PATH_FUNCTIONS: [&str; 13] = [
    "visited",
    "occurrences",
    "path_sum",
    "move_sum",
    "path_min",
    "path_max",
    "path_distinct",
    "path_list",
    "move_list",
    "total",
    "first",
    "distinct",
    "case_sum",
];

impl<'a> Checker<'a> {
    /// The fact that `word` makes of these arguments; it is carried once however often it is written.
    pub fn fact(&mut self, word: &'a str, arguments: Vec<Expr>, kind: FactKind, ty: Type, span: Span) -> Expr {
        let facts = &mut self.model.rules.facts;
        let fact = *self.shared.entry((word, arguments)).or_insert_with(|| {
            facts.push(Fact { name: word.into(), kind, span });
            facts.len() - 1
        });
        self.leaf(Op::Fact(fact), ty, word, span)
    }

    /// A call of a function that speaks of the path; `None` for any other.
    pub fn path_function(&mut self, word: &'a str, arguments: &'a [Term], span: Span) -> Option<Expr> {
        let (kind, site): (fn(Expr) -> FactKind, _) = match word {
            "visited" => return Some(self.visited(arguments, span)),
            "occurrences" => return Some(self.occurrences(arguments, span)),
            "path_list" | "move_list" => return Some(self.list_fact(word, &arguments[0], span)),
            "path_sum" => (FactKind::PathSum, Site::PathSum),
            "move_sum" => (FactKind::MoveSum, Site::MoveSum),
            "path_min" => (FactKind::PathMin, Site::PathMin),
            "path_max" => (FactKind::PathMax, Site::PathMax),
            "path_distinct" => (FactKind::PathDistinct, Site::PathDistinct),
            _ => return None,
        };

        let operand = self.placed_operand(&arguments[0], site);
        let term = match operand.ty() {
            Type::Tuple(_) => operand.expr,
            _ if matches!(site, Site::PathSum | Site::MoveSum) => self.expect(operand, &Type::Fraction, site.name()),
            Type::List(_) | Type::Mixed(_) => {
                let help = self.conversion(&operand, &Type::Integer);
                self.mismatch(&operand, site.name(), "a number, a character or a tuple of integers", help)
            }
            _ => self.ordered(operand, site.name()),
        };
        if !self.free_of_variables(word, [&term]) {
            return Some(mistaken(span));
        }
        let ty = if site == Site::PathDistinct { Type::Integer } else { counted(&term.ty) };
        Some(self.fact(word, vec![term.clone()], kind(term), ty, span))
    }

    fn visited(&mut self, arguments: &'a [Term], span: Span) -> Expr {
        let mistakes = self.mistakes();
        let set = self.cell_set(arguments, Site::Visited, span);
        if self.mistakes() > mistakes {
            return mistaken(span);
        }

        let listed = |item: &CellsItem| match item {
            CellsItem::Anywhere(_) => Expr::leaf(Op::Pending(Pending::Blocked)),
            CellsItem::Listed { value, .. } => value.clone(),
        };
        let key = ("visited", self.model.cell_sets[set].items.iter().map(listed).collect::<Vec<_>>());
        if !self.free_of_variables("visited", &key.1) {
            return mistaken(span);
        }
        if self.shared.contains_key(&key) {
            self.model.cell_sets.truncate(set);
        }
        let here = self.coordinates(Op::Here, "visited", span);
        let test = Expr::new(Op::Pending(Pending::InCells(set)), here, Type::Truth, span);
        self.fact(key.0, key.1, FactKind::Visited(test), Type::Integer, span)
    }

    fn occurrences(&mut self, arguments: &'a [Term], span: Span) -> Expr {
        let pattern = self.pattern(arguments, Site::Occurrences, span);
        if !self.free_of_variables("occurrences", &pattern.offsets) {
            return mistaken(span);
        }
        self.fact("occurrences", pattern.offsets.clone(), FactKind::Occurrences(pattern), Type::Integer, span)
    }

    /// `path_list` or `move_list`.
    fn list_fact(&mut self, word: &'a str, argument: &'a Term, span: Span) -> Expr {
        let site = if word == "path_list" { Site::PathList } else { Site::MoveList };
        let (element, condition) = match &argument.kind {
            TermKind::Filtered { element, condition } => (&**element, self.typed_in(condition, site, &Type::Truth)),
            _ => (argument, Expr::truth(true)),
        };
        let element = self.carried_value(element, site);
        if !self.free_of_variables(word, [&element, &condition]) {
            return mistaken(span);
        }

        let (arguments, ty) = (vec![element.clone(), condition.clone()], Type::list(element.ty.clone()));
        let kind = match site {
            Site::PathList => FactKind::PathList { element, condition },
            _ => FactKind::MoveList { element, condition },
        };
        self.fact(word, arguments, kind, ty, span)
    }

    /// A value that a path takes along or ends with. It has any type but text.
    pub fn carried_value(&mut self, term: &'a Term, site: Site) -> Expr {
        let operand = self.placed_operand(term, site);
        if *innermost(operand.ty()) != Type::Text {
            return operand.expr;
        }
        let help = "text is only for printing; a character has single quotes, and `join` prints a list of them";
        self.mismatch(&operand, site.name(), "a value", Some(help.into()))
    }

    /// Whether `word` may take these arguments, which are worked out where no variable has a value.
    pub fn free_of_variables<'e>(&mut self, word: &str, arguments: impl IntoIterator<Item = &'e Expr>) -> bool {
        let Some(bound) = arguments.into_iter().find(|argument| argument.reads.contains(Reads::VARIABLE)) else {
            return true;
        };
        let outer = |leaf: &Expr| self.scope.variables.iter().any(|(_, variable)| variable.op == leaf.op);
        let mut leaf = first_reading(bound, Reads::VARIABLE).clone();
        bound.walk(|part| {
            if !outer(&leaf) && outer(part) {
                leaf = part.clone();
            }
            part.reads.contains(Reads::VARIABLE)
        });
        if leaf.ty == Type::Unknown {
            // Its list has a mistake, without which the comprehension might have been written out.
            return false;
        }

        let name = self.word(&leaf);
        let elsewhere = match word {
            "case_sum" => format!("`{word}` is added up as the input is read, where `{name}` has no value"),
            _ => format!("`{word}` is followed from the start of the path, where `{name}` has no value"),
        };
        let argument =
            if let Op::Variable(variable) = leaf.op { self.expansion.arguments.get(&variable) } else { None };
        self.report(match argument {
            Some(&argument) => Diagnostic::new(Code::Place, format!("only a constant argument can go into `{word}`"))
                .at(leaf.span, elsewhere)
                .at(argument, "this argument is no constant")
                .help(format!("an argument is one value, not an expression: write it out inside `{word}`")),
            None => Diagnostic::new(Code::Place, format!("`{word}` cannot use the `for` variable `{name}`"))
                .at(leaf.span, elsewhere)
                .help(format!(
                    "write one `{word}(…)` for each value; a list of them can be indexed: `[a, b, c][{name}]`"
                ))
                .help(
                    "a `for` of a list or a `print` does that by itself, for at most 1,000 values that need no input",
                ),
        });
        false
    }
}
