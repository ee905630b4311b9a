//! Calls of the spec's own functions. Each call checks the function's term anew, and is replaced by it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::{Checker, Scope, mistaken};
use super::declarations::Meaning;
use super::types::Operand;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Pending, Reads, Type, Variable};
use crate::syntax::tree::{Function, Name, Term};

/// The most calls that may be open at once.
const MAX_CALL_DEPTH: usize = 100;
/// The most terms that the calls of a spec may add up to.
const MAX_EXPANDED: u64 = 200_000;

/// What is known of the spec's functions and their calls.
#[derive(Default)]
pub(super) struct Expansion {
    /// The calls that are being expanded, outermost first.
    open_calls: Vec<Span>,
    terms: u64,
    expanded: FxHashSet<usize>,
    /// The functions that put an argument into a path fact or a result.
    pub feeding_facts: FxHashSet<usize>,
    /// The variables that stand for arguments which are no constants, with the places of those.
    pub arguments: FxHashMap<Variable, Span>,
}

impl<'a> Checker<'a> {
    pub fn function_named(&self, name: &str) -> Option<(usize, &'a Function)> {
        let found = self.names.find(name)?;
        if let Meaning::Function(function) = self.names.all[found].meaning { Some((found, function)) } else { None }
    }

    /// Checks what no call changes, and gives a value that is not mistaken.
    pub fn define_function(&mut self, declaration: usize, function: &'a Function) -> Expr {
        let mut seen = FxHashMap::default();
        for name in &function.parameters {
            self.warn_if_hiding(name);
            if let Some(earlier) = seen.insert(&name.text, name.span) {
                let report = Diagnostic::new(Code::DuplicateName, format!("two parameters are called `{}`", name.text))
                    .at(name.span, "this is the second")
                    .at(earlier, "this is the first")
                    .help("give each a name of its own");
                self.report(report);
            }
        }

        let parameters: Vec<_> = function.parameters.iter().collect();
        if self.feeds_a_fact(&function.body, &parameters, false) {
            self.expansion.feeding_facts.insert(declaration);
        }
        Expr::truth(true)
    }

    /// Counts a term against the limit, if it is checked for a call.
    pub fn count_expanded_term(&mut self) {
        let Some(&call) = self.expansion.open_calls.first() else { return };
        self.expansion.terms += 1;
        if self.expansion.terms > MAX_EXPANDED {
            let report =
                Diagnostic::new(Code::ExpressionSize, "the calls of functions have more than 200,000 parts in all")
                    .at(call, "the limit is passed while this call is written out")
                    .help("each call stands for the function's whole expression: call fewer functions from each");
            self.report(report);
        }
    }

    pub fn call_own(&mut self, declaration: usize, function: &'a Function, arguments: &'a [Term], span: Span) -> Expr {
        self.names.all[declaration].used |= self.scope.owner != Some(declaration);
        let arguments: Vec<_> = arguments.iter().map(|argument| self.operand(argument)).collect();
        let name = self.names.all[declaration].name;
        if arguments.len() != function.parameters.len() {
            return self.reject(wrong_number(name, function, arguments.len(), span));
        }
        if self.definition(declaration).ty == Type::Unknown || arguments.iter().any(|one| *one.ty() == Type::Unknown) {
            // A result has no type outside `print`, so the call must still show what its arguments read.
            return Expr::new(Op::List, arguments.into_iter().map(|one| one.expr).collect(), Type::Unknown, span);
        }
        if self.expansion.open_calls.len() == MAX_CALL_DEPTH {
            let report = Diagnostic::new(Code::LetDepth, "functions call each other more than 100 deep")
                .at(self.expansion.open_calls[0], "the calls begin here")
                .at(span, "and this is one too many")
                .help("write the value in fewer steps, or carry it in a `track`");
            return self.reject(report);
        }

        let values: Vec<_> = arguments.iter().map(|argument| self.stand_in(argument)).collect();
        let mistakes = self.mistakes();
        self.expansion.open_calls.push(span);
        let body = self.body_with(declaration, function, values.clone());
        self.expansion.open_calls.pop();
        if self.expansion.open_calls.is_empty() {
            self.revise_errors(mistakes, &|error| Some(error.at(span, format!("in this call of `{}`", name.text))));
        }

        if self.past_a_limit() || self.is_stopped_after(body.size.into()) {
            return mistaken(span);
        }
        values.iter().zip(arguments).fold(body, |body, (value, argument)| match value.op {
            Op::Variable(variable) if !value.is(&argument.expr) => with_value(&body, variable, &argument.expr),
            _ => body,
        })
    }

    /// What stands for an argument in the function's term: itself if it has one value everywhere, or else a variable.
    ///
    /// A path fact refuses a variable, so it cannot take the argument to cells where that has another value.
    fn stand_in(&mut self, argument: &Operand<'a>) -> Expr {
        if argument.expr.reads_only(Reads::PENDING | Reads::VARIABLE) {
            return argument.expr.clone();
        }
        let (variable, value) = self.new_variable(argument.ty().clone(), argument.span);
        self.expansion.arguments.insert(variable, argument.span);
        value
    }

    fn body_with(&mut self, declaration: usize, function: &'a Function, values: Vec<Expr>) -> Expr {
        self.expansion.expanded.insert(declaration);
        for (name, value) in function.parameters.iter().zip(&values) {
            self.note_type(name.span, &value.ty);
        }

        let variables = function.parameters.iter().map(|name| name.text.as_str()).zip(values).collect();
        let outer =
            std::mem::replace(&mut self.scope, Scope { variables, owner: Some(declaration), ..Scope::default() });
        let body = self.term(&function.body);
        self.scope = outer;
        body
    }

    /// Without a call a function has no types, so only its names and its own calls can be judged.
    pub fn check_uncalled_functions(&mut self) {
        for declaration in 0..self.names.all.len() {
            let Meaning::Function(function) = self.names.all[declaration].meaning else { continue };
            if !self.expansion.expanded.contains(&declaration) {
                let mistakes = self.mistakes();
                let unknown =
                    function.parameters.iter().map(|name| self.new_variable(Type::Unknown, name.span).1).collect();
                self.body_with(declaration, function, unknown);
                self.revise_errors(mistakes, &|error| {
                    matches!(error.code, Code::UnknownName | Code::Arguments).then_some(error)
                });
            }
        }
    }
}

/// How a call of the function is written: `gap(a, b)`.
pub(super) fn usage(name: &Name, function: &Function) -> String {
    let parameters: Vec<_> = function.parameters.iter().map(|name| name.text.as_str()).collect();
    format!("{}({})", name.text, parameters.join(", "))
}

fn wrong_number(name: &Name, function: &Function, given: usize, call: Span) -> Diagnostic {
    let needed = match function.parameters.len() {
        1 => "1 argument".into(),
        count => format!("{count} arguments"),
    };
    Diagnostic::new(Code::Arguments, format!("`{}` takes {needed}", name.text))
        .at(call, format!("but is given {given}"))
        .at(name.span, "it is defined here")
        .help(format!("write it as `{}`", usage(name, function)))
}

/// The body with the argument for the variable.
///
/// The argument is put in place, so that the planner sees it. Where that would change its value, or build a list again
/// and again, the body becomes `[body for variable in [argument]][1]`.
fn with_value(body: &Expr, variable: Variable, argument: &Expr) -> Expr {
    let is_variable = |expr: &Expr| expr.op == Op::Variable(variable);
    let builds_a_list =
        matches!((&argument.ty, &argument.op), (Type::List(_), Op::Call(_) | Op::Comprehension(_) | Op::Groups(_)));
    if builds_a_list && body.reads_variable(variable) || would_capture(body, variable, argument.reads) {
        let only = Expr::new(Op::List, vec![argument.clone()], Type::list(argument.ty.clone()), argument.span);
        let args = vec![only, Expr::truth(true), body.clone()];
        let list = Expr::new(Op::Comprehension([variable].into()), args, Type::list(body.ty.clone()), body.span);
        return Expr::new(Op::Index, vec![list, Expr::integer(1)], body.ty.clone(), body.span);
    }

    let is_plain_tuple = argument.op == Op::Tuple && argument.depth == 2;
    body.replace(Reads::VARIABLE, &mut |expr| match expr.op {
        Op::Part(part) if is_plain_tuple && is_variable(&expr.args[0]) => Some(argument.args[part].clone()),
        _ => is_variable(expr).then(|| argument.clone()),
    })
}

/// Whether the variable stands inside a `where` or a list of groups, which would change what the argument `reads`.
fn would_capture(body: &Expr, variable: Variable, reads: Reads) -> bool {
    let mut captures = false;
    body.walk(|part| {
        let rebound = match part.op {
            Op::Pending(Pending::Where) => Reads::HERE,
            Op::Groups(_) => Reads::OUTCOME,
            _ => Reads::empty(),
        };
        captures |= reads.intersects(rebound) && part.reads_variable(variable);
        part.reads_variable(variable)
    });
    captures
}
