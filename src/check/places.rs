//! Where an expression is evaluated, and what it may read there.

use super::checker::Checker;
use super::facts::PATH_FUNCTIONS;
use super::sites::Site;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Outcome, Pending, Reads, Type};
use crate::syntax::tree::Term;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Constant,
    /// An `assume`.
    Promise,
    /// A `where`, a start's weight or a track's first value.
    CellAlone,
    OnCell,
    OnMove,
    Result,
}

impl Place {
    fn sees(self) -> Reads {
        Reads::PENDING
            | Reads::VARIABLE
            | match self {
                Self::Constant => Reads::empty(),
                Self::Promise => Reads::CASES,
                Self::CellAlone => Reads::HERE,
                Self::OnCell => Reads::HERE | Reads::PATH,
                Self::OnMove => Reads::HERE | Reads::PATH | Reads::MOVE,
                Self::Result => Reads::OUTCOME,
            }
    }

    fn limit(self) -> &'static str {
        match self {
            Self::Constant | Self::Promise => "is worked out once, before any path begins",
            Self::CellAlone => "sees the cell alone",
            Self::OnCell => "is worked out on a cell",
            Self::OnMove => "is worked out on a move",
            Self::Result => "speaks of all paths together",
        }
    }
}

/// The first leaf that reads any of these. A `where` has a `here` of its own, and so hides it.
pub(super) fn first_reading(mut expr: &Expr, reads: Reads) -> &Expr {
    let mut reads = reads & expr.reads;
    while let Some(inner) = expr.args.iter().find(|arg| arg.reads.intersects(reads)) {
        reads &= inner.reads;
        expr = inner;
    }
    expr
}

impl<'a> Checker<'a> {
    /// Checks a term, and that it reads only what this site sees.
    pub fn placed(&mut self, term: &'a Term, site: Site) -> Expr {
        let outer = std::mem::replace(&mut self.scope.spreading, site.spreads_tuples());
        let (expr, place, user) = (self.term(term), site.place(), site.name());
        self.scope.spreading = outer;
        if expr.reads_only(place.sees()) {
            return expr;
        }

        let leaf = first_reading(&expr, !place.sees());
        let word = self.word(leaf);
        let nature = match leaf.op {
            Op::Here(_) => "changes from cell to cell",
            Op::Next(_) | Op::Step(_) => "is known only during a move",
            Op::Outcome(_) | Op::Groups(_) => "is known only once all paths are counted",
            Op::Pending(Pending::CaseSum(_)) => "speaks of the cases before this one",
            _ => "depends on the path so far",
        };

        let mut report = Diagnostic::new(Code::Place, format!("`{word}` cannot be used in {user}"));
        let inside = leaf.span.source == term.span.source && term.span.bytes().contains(&leaf.span.bytes().start);
        report = if inside {
            report.at(leaf.span, format!("this {nature}, but {user} {}", place.limit()))
        } else {
            report
                .at(term.span, format!("this uses `{word}`, but {user} {}", place.limit()))
                .at(leaf.span, format!("this {nature}"))
        };
        let help = repair(leaf, word, site);
        self.reject(report.help(help))
    }

    pub fn word(&self, leaf: &Expr) -> &'a str {
        self.words.get(&leaf.span).copied().unwrap_or("this")
    }

    /// A leaf that `word` stands for.
    pub fn leaf(&mut self, op: Op, ty: Type, word: &'a str, span: Span) -> Expr {
        self.named_node(op, Vec::new(), ty, word, span)
    }

    /// A node that reports call `word`.
    pub fn named_node(&mut self, op: Op, args: Vec<Expr>, ty: Type, word: &'a str, span: Span) -> Expr {
        self.words.insert(span, word);
        Expr::new(op, args, ty, span)
    }
}

fn repair(leaf: &Expr, word: &str, site: Site) -> String {
    let op = &leaf.op;
    let fact = if PATH_FUNCTIONS.contains(&word) { format!("{word}(…)") } else { word.into() };
    match (op, site) {
        (Op::Outcome(Outcome::Count), _) => {
            "only `print` sees `count`; the number of moves made so far is `steps`".into()
        }
        (Op::Outcome(Outcome::Total(_)), _) => {
            "only `print` sees `total`; the sum along one path is `path_sum(…)`".into()
        }
        (Op::Outcome(Outcome::First(_)), _) => {
            format!("only `print` sees `{word}`; the first cell is `origin`, and the cells so far `path_list(here)`")
        }
        (Op::Outcome(Outcome::Distinct(_)), _) => {
            "only `print` sees `distinct`; the number of values along one path is `path_distinct(…)`".into()
        }
        (Op::Outcome(Outcome::Through | Outcome::Covered), _) => {
            format!("only `print` sees `{word}`; whether this path has stood on a cell is `visited(cell) == 1`")
        }
        (Op::Outcome(_) | Op::Groups(_), _) => format!("only `print` sees `{word}`"),
        (Op::Pending(Pending::CaseSum(_)), _) => {
            "it is for a promise about all cases, as in `assume case_sum(n) <= 10^6`".into()
        }

        (Op::Next(_) | Op::Here(_), Site::Visited) => {
            "`visited` counts fixed cells, as in `visited(keys)` or `visited(where a > 0)`\n\
                 to keep a path off its own cells, write `no revisits`; to ask, `next in path_list(here)`"
                .into()
        }
        (Op::Next(_) | Op::Step(_), Site::PathSum) => "to add up something of each move, write `move_sum(…)`".into(),
        (Op::Next(_) | Op::Step(_), Site::PathList) => "to list something of each move, write `move_list(…)`".into(),
        (Op::Next(_) | Op::Step(_), Site::Offset | Site::For) => {
            format!("`{word}` follows from the offset: test it in the move's `if`")
        }
        (Op::Next(_) | Op::Step(_), _) => {
            let instead =
                if matches!(op, Op::Step(_)) { "the latest offset is `last`" } else { "the cell stood on is `here`" };
            format!("{instead}\nfor a rule about moves, write `forbid …`, or `if …` after the offsets in `moves`")
        }

        (_, Site::Print) if matches!(leaf.ty, Type::List(_)) => format!(
            "for the list of one path: `print first({fact})`\n\
             for each list its own count: `print count by {fact}`\n\
             for the number of different lists: `print distinct({fact})`"
        ),
        (_, Site::Print) => format!(
            "for each value its own count: `print count by {fact}`\n\
             for its value on one path: `print first({fact})`\n\
             for the sum over all paths: `print total({fact})`\n\
             for the highest or lowest: `maximize {fact}` or `minimize {fact}`, and `print best`"
        ),
        (Op::Here(_), Site::Start | Site::End | Site::Walkers | Site::Block | Site::Stop | Site::Visit) => {
            "to choose cells by a condition, put `where` before it".into()
        }
        (Op::Here(_), Site::Param) => "name an expression of the cell with `let`".into(),
        (Op::Here(_), _) => "use numbers, `param`s and values that are read; a rule for each cell is `keep …`".into(),
        (_, Site::FirstValue) => "begin with a value of the start cell, and use this after `then`".into(),
        (_, Site::Param) => "name an expression of the path with `let`".into(),
        _ => "a rule about the path is `keep …`, for every cell stood on, or `require …`, for the last".into(),
    }
}
