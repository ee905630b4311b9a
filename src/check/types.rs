//! What fits where, and how a type is spoken of.

use super::checker::{Checker, mistaken};
use super::sites::Site;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Type};
use crate::syntax::tree::{Term, TermKind};

/// The one type that holds the values of both, if there is any.
pub(super) fn common(a: &Type, b: &Type) -> Option<Type> {
    use Type::*;
    match (a, b) {
        _ if a == b => Some(a.clone()),
        (Unknown, other) | (other, Unknown) => Some(other.clone()),
        (Truth, Integer) | (Integer, Truth) => Some(Integer),
        (Truth | Integer, Fraction) | (Fraction, Truth | Integer) => Some(Fraction),
        (Truth | Integer | Fraction, Residue) | (Residue, Truth | Integer | Fraction) => Some(Residue),
        (List(a), List(b)) => common(a, b).map(Type::list),
        (Mixed(a), Mixed(b)) if a.len() == b.len() => {
            a.iter().zip(b.iter()).map(|(a, b)| common(a, b)).collect::<Option<_>>().map(Mixed)
        }
        _ => None,
    }
}

/// Whether a value of type `found` may stand where `wanted` is needed.
pub(super) fn fits(found: &Type, wanted: &Type) -> bool {
    *wanted == Type::Unknown || common(found, wanted).as_ref() == Some(wanted)
}

pub(super) fn is_number(ty: &Type) -> bool {
    fits(ty, &Type::Fraction)
}

/// Whether one of its values can be less than another.
pub(super) fn is_ordered(ty: &Type) -> bool {
    let inner = innermost(ty);
    is_number(inner) || matches!(inner, Type::Character | Type::Tuple(_) | Type::Mixed(_))
}

/// The type without the lists around it.
pub(super) fn innermost(ty: &Type) -> &Type {
    if let Type::List(element) = ty { innermost(element) } else { ty }
}

pub(super) fn holds_residues(ty: &Type) -> bool {
    *innermost(ty) == Type::Residue
}

/// The type with a truth value taken as 0 or 1.
pub(super) fn counted(ty: &Type) -> Type {
    if *ty == Type::Truth { Type::Integer } else { ty.clone() }
}

pub(super) fn describe(ty: &Type) -> String {
    match ty {
        Type::Integer => "an integer".into(),
        Type::Fraction => "a fraction".into(),
        Type::Truth => "a truth value".into(),
        Type::Character => "a character".into(),
        Type::Tuple(width) => format!("a tuple of {width} integers"),
        Type::Mixed(parts) => format!("a tuple of {}", parts.iter().map(describe).collect::<Vec<_>>().join(" and ")),
        Type::Edge => "an edge".into(),
        Type::List(element) if **element == Type::Unknown => "a list".into(),
        Type::List(element) => format!("a list of {}", describe_several(element)),
        Type::Text => "text".into(),
        Type::Residue => "a residue under `mod`".into(),
        Type::Unknown => "a value".into(),
    }
}

fn describe_several(ty: &Type) -> String {
    match ty {
        Type::Tuple(width) => format!("tuples of {width} integers"),
        Type::List(_) => "lists".into(),
        Type::Mixed(_) => "tuples that hold lists".into(),
        Type::Text => "texts".into(),
        Type::Residue => "residues under `mod`".into(),
        _ => format!("{}s", describe(ty).split_once(' ').unwrap_or_default().1),
    }
}

/// A checked term, with the term itself: the expression of a name lies where the name is defined.
#[derive(Clone)]
pub(super) struct Operand<'a> {
    pub expr: Expr,
    pub span: Span,
    pub term: Option<&'a Term>,
}

impl<'a> Operand<'a> {
    pub fn ty(&self) -> &Type {
        &self.expr.ty
    }

    pub fn name(&self) -> Option<&'a str> {
        match &self.term?.kind {
            TermKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// What a label says of it: "`n` is an integer".
    pub fn label(&self) -> String {
        let subject = self.name().map_or("this".into(), |name| format!("`{name}`"));
        format!("{subject} is {}", describe(self.ty()))
    }
}

impl<'a> Checker<'a> {
    pub fn operand(&mut self, term: &'a Term) -> Operand<'a> {
        Operand { expr: self.term(term), span: term.span, term: Some(term) }
    }

    pub fn placed_operand(&mut self, term: &'a Term, site: Site) -> Operand<'a> {
        Operand { expr: self.placed(term, site), span: term.span, term: Some(term) }
    }

    /// The operand as a value of type `wanted`. `user` is what reports call the form that needs it.
    pub fn expect(&mut self, operand: Operand<'a>, wanted: &Type, user: &str) -> Expr {
        if fits(operand.ty(), wanted) {
            return operand.expr;
        }
        let needed = match wanted {
            Type::Fraction => "a number".into(),
            Type::Truth => "a condition".into(),
            _ => describe(wanted),
        };
        let help = self.conversion(&operand, wanted);
        self.mismatch(&operand, user, &needed, help)
    }

    /// Reports that `user` needs something else than this operand.
    pub fn mismatch(&mut self, operand: &Operand<'a>, user: &str, needed: &str, help: Option<String>) -> Expr {
        if holds_residues(operand.ty()) {
            return self.misused_residue(operand.span, user);
        }
        let message = format!("{user} needs {needed}, but this is {}", describe(operand.ty()));
        let mut report = Diagnostic::new(Code::Type, message).at(operand.span, format!("expected {needed}"));
        if let Some((name, known)) = operand.name().and_then(|name| Some((name, self.names.get(name)?))) {
            report = report.at(known.name.span, operand.label());
            if super::habits::is_built_in(name) {
                report = report.help(format!("this `{name}` hides the built-in one: rename it to use that"));
            }
        }
        self.reject(help.into_iter().fold(report, Diagnostic::help))
    }

    pub fn misused_residue(&mut self, span: Span, user: &str) -> Expr {
        let report = Diagnostic::new(Code::Residue, format!("{user} cannot take a count under `mod`"))
            .at(span, "only its remainder is known")
            .at(self.modulus_span().unwrap_or_default(), "because of this `mod`")
            .help("to ask whether there is a path, write `exists`: a remainder of 0 does not mean that there is none")
            .help("a remainder takes `+ - * /` and `^` with a constant exponent; for anything else, remove `mod`");
        self.reject(report)
    }

    pub fn typed(&mut self, term: &'a Term, wanted: &Type, user: &str) -> Expr {
        let operand = self.operand(term);
        self.expect(operand, wanted, user)
    }

    pub fn typed_in(&mut self, term: &'a Term, site: Site, wanted: &Type) -> Expr {
        let operand = self.placed_operand(term, site);
        self.expect(operand, wanted, site.name())
    }

    pub fn constant_integer(&mut self, term: &'a Term, site: Site) -> Expr {
        self.typed_in(term, site, &Type::Integer)
    }

    /// A number, character or tuple, or a list of what has an order.
    pub fn ordered(&mut self, operand: Operand<'a>, user: &str) -> Expr {
        if is_ordered(operand.ty()) {
            return operand.expr;
        }
        let help = self.conversion(&operand, &Type::Integer);
        self.mismatch(&operand, user, "a number, a character, a tuple or a list of them", help)
    }

    pub fn list(&mut self, operand: Operand<'a>, user: &str) -> Expr {
        let list = Type::list(Type::Unknown);
        match operand.ty() {
            Type::List(_) | Type::Unknown => operand.expr,
            _ => {
                let help = self.conversion(&operand, &list);
                self.mismatch(&operand, user, "a list", help)
            }
        }
    }

    /// Reports two operands that do not go together.
    pub fn clash(&mut self, message: String, left: &Operand<'a>, right: &Operand<'a>, help: Option<String>) -> Expr {
        self.report(clash_report(message, left, right, help));
        mistaken(left.span.to(right.span))
    }
}

pub(super) fn clash_report(message: String, left: &Operand, right: &Operand, help: Option<String>) -> Diagnostic {
    let report = Diagnostic::new(Code::Type, message).at(left.span, left.label()).at(right.span, right.label());
    help.into_iter().fold(report, Diagnostic::help)
}
