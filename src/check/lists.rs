//! Tuples, lists, ranges, comprehensions and `where`.

use super::checker::{Checker, mistaken};
use super::sites::Site;
use super::types::{Operand, common, counted, describe, is_ordered};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, List, Op, Pending, Type, Value, Variable};
use crate::syntax::tree::{Name, Term};

/// A longer list of plain integers or tuples is one constant, which no limit on expressions binds.
const MAX_SPELT_OUT: usize = 1_000;

impl<'a> Checker<'a> {
    pub fn tuple(&mut self, parts: &'a [Term], span: Span) -> Expr {
        let mistakes = self.mistakes();
        let part = |part| if self.mistakes() > mistakes { self.term(part) } else { self.tuple_part(part) };
        let parts: Vec<_> = parts.iter().map(part).flat_map(|part| part.parts()).collect();
        if parts.iter().any(|part| part.ty == Type::Unknown) {
            return Expr::new(Op::Tuple, parts, Type::Unknown, span);
        }
        if parts.iter().any(|part| matches!(part.ty, Type::List(_))) {
            let ty = Type::Mixed(parts.iter().map(|part| counted(&part.ty)).collect());
            return Expr::new(Op::Tuple, parts, ty, span);
        }

        let ty = Type::Tuple(parts.len());
        match parts.iter().map(Expr::as_integer).collect::<Option<Vec<_>>>() {
            Some(values) => Expr::constant(Value::cell(&values), ty, span),
            None => Expr::new(Op::Tuple, parts, ty, span),
        }
    }

    fn tuple_part(&mut self, term: &'a Term) -> Expr {
        let part = self.operand(term);
        let help = match (part.ty(), part.name()) {
            (Type::Tuple(_) | Type::Mixed(_), _) if self.scope.spreading => return part.expr,
            (Type::Tuple(_), Some(name)) => format!("tuples do not nest: write its parts, `{name}[1], {name}[2]`"),
            (Type::Tuple(_), None) => {
                "tuples do not nest; a list of cells has square brackets: `[(1, 2), (3, 4)]`".into()
            }
            (list @ Type::List(_), _) if is_ordered(list) => return part.expr,
            (Type::Character, _) => {
                "write `ord(…)` for its code; a set of characters is text, as in `c in \"RD\"`".into()
            }
            _ => return self.expect(part, &Type::Integer, "a part of a tuple"),
        };
        self.mismatch(&part, "a part of a tuple", "an integer", Some(help))
    }

    pub fn written_list(&mut self, elements: &'a [Term], span: Span) -> Expr {
        let elements: Vec<_> = elements.iter().map(|element| self.operand(element)).collect();
        let Some(ty) = self.one_type(&elements, "a list") else { return mistaken(span) };
        let plain = |element: &Operand| match element.expr.as_constant() {
            Some(Value::Int(_)) => true,
            Some(Value::Tuple(_)) => *element.ty() != Type::Edge,
            _ => false,
        };
        if elements.len() > MAX_SPELT_OUT && elements.iter().all(|element| plain(element) && *element.ty() == ty) {
            let mut data = Vec::new();
            elements.iter().filter_map(|one| one.expr.as_constant()).for_each(|one| one.push_coordinates(&mut data));
            let list = List::Packed { width: data.len() / elements.len(), data };
            return Expr::constant(Value::list(list), Type::list(ty), span);
        }
        Expr::new(Op::List, elements.into_iter().map(|element| element.expr).collect(), Type::list(ty), span)
    }

    /// The type that all these operands of `user` share.
    pub fn one_type(&mut self, operands: &[Operand<'a>], user: &str) -> Option<Type> {
        let (mut ty, mut witness) = (Type::Unknown, operands.first());
        for operand in operands {
            let Some(shared) = common(&ty, operand.ty()) else {
                let message = format!("{user} cannot mix {} with {}", describe(&ty), describe(operand.ty()));
                let help = match (&ty, operand.ty()) {
                    (Type::List(_), _) | (_, Type::List(_)) => Some("`+` joins lists: `[a, b] + more`".into()),
                    _ => self.conversion(operand, &ty),
                };
                self.clash(message, witness?, operand, help);
                return None;
            };
            if shared != ty {
                (ty, witness) = (shared, Some(operand));
            }
        }
        Some(ty)
    }

    pub fn range(&mut self, low: Option<&'a Term>, high: Option<&'a Term>, span: Span) -> Expr {
        let (Some(low), Some(high)) = (low, high) else {
            let report = Diagnostic::new(Code::Type, "this range needs both ends")
                .at(span, "only `grid`, `read` and `length` take an open range")
                .help("compare instead, as in `x >= 3`, or give a far end such as `3..1e18`");
            return self.reject(report);
        };
        let ends = [low, high].map(|end| self.operand(end));
        let (found, help) = match (ends[0].ty(), ends[1].ty()) {
            (Type::Character, Type::Character) => {
                ("characters", "compare instead, as in `'a' <= c <= 'f'`, or list them: `c in \"abcdef\"`")
            }
            (Type::Tuple(_), Type::Tuple(_)) => ("tuples", "the cells between two corners are `box(a, b)`"),
            _ => {
                let ends = ends.map(|end| self.expect(end, &Type::Integer, "a range"));
                return Expr::new(Op::Range, ends.into(), Type::list(Type::Integer), span);
            }
        };
        let report = Diagnostic::new(Code::Type, format!("a range holds integers, not {found}"));
        self.reject(report.at(span, format!("these ends are {found}")).help(help))
    }

    pub fn new_variable(&mut self, ty: Type, span: Span) -> (Variable, Expr) {
        let variable = self.variables_declared;
        self.variables_declared += 1;
        (variable, Expr::new(Op::Variable(variable), Vec::new(), ty, span))
    }

    /// Brings the variables of a statement's `for` into scope.
    pub fn declare_loops(&mut self, loops: &'a [(Name, Term)], site: Site) -> Vec<(Variable, Expr)> {
        let declare = |(name, list): &'a (Name, Term)| {
            let list = self.placed_operand(list, site);
            self.declare_variable(name, list)
        };
        loops.iter().map(declare).collect()
    }

    /// Brings a `for` variable into scope; the caller takes it out again.
    fn declare_variable(&mut self, name: &'a Name, list: Operand<'a>) -> (Variable, Expr) {
        self.warn_if_hiding(name);
        let list = self.list(list, "`for`");
        let (variable, value) = self.new_variable(list.ty.element(), name.span);
        self.note_type(name.span, &value.ty);
        self.scope.variables.push((&name.text, value));
        (variable, list)
    }

    pub fn comprehension(
        &mut self,
        element: &'a Term,
        loops: &'a [(Name, Term)],
        condition: Option<&'a Term>,
        span: Span,
    ) -> Expr {
        if let Some(written_out) = self.unrolled(element, loops, condition, span) {
            return written_out;
        }
        let outer = self.scope.variables.len();
        let (variables, mut args): (Vec<_>, Vec<_>) = loops
            .iter()
            .map(|(name, list)| {
                let list = self.operand(list);
                self.declare_variable(name, list)
            })
            .unzip();
        args.push(condition.map_or(Expr::truth(true), |condition| self.typed(condition, &Type::Truth, "`if`")));
        let element = self.term(element);
        self.scope.variables.truncate(outer);
        let ty = Type::list(element.ty.clone());
        args.push(element);
        Expr::new(Op::Comprehension(variables.into()), args, ty, span)
    }

    pub fn cells_where(&mut self, condition: &'a Term, sorted_by: Option<&'a Term>, span: Span) -> Expr {
        let mut args = vec![self.typed_in(condition, Site::Where, &Type::Truth)];
        if let Some(key) = sorted_by {
            let key = self.placed_operand(key, Site::SortedBy);
            args.push(self.ordered(key, "`sorted by`"));
        }
        Expr::new(Op::Pending(Pending::Where), args, Type::list(self.cell_type()), span)
    }
}
