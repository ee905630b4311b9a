//! The shared, immutable expression tree.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Op, Pending, Type, Variable};
use crate::diagnostic::Span;

bitflags::bitflags! {
    /// What an expression depends on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Reads: u16 {
        const PENDING = 1;
        const HERE = 1 << 1;
        const NEXT = 1 << 2;
        const STEP = 1 << 3;
        const STEPS = 1 << 4;
        /// Tracks, path facts or registers.
        const REGISTERS = 1 << 5;
        const OUTCOME = 1 << 6;
        /// A `for` variable declared outside it.
        const VARIABLE = 1 << 7;
        /// The evaluator's own tables of sets and lists, so the value means nothing to another evaluator.
        const SETS = 1 << 8;
        /// The cases before this one.
        const CASES = 1 << 9;

        const MOVE = Self::NEXT.bits() | Self::STEP.bits();
        const PATH = Self::STEPS.bits() | Self::REGISTERS.bits() | Self::SETS.bits();
    }
}

/// An expression, which is cheap to clone. Two are equal when they say the same, wherever they were written.
#[derive(Clone, Debug)]
pub(crate) struct Expr(Arc<Node>);

#[derive(Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub args: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
    pub reads: Reads,
    /// The number of nodes, counting a shared one each time it is used.
    pub size: u32,
    pub depth: u32,
    /// The `for` variables that it reads and does not declare.
    free: Vec<Variable>,
    hash: u64,
}

impl Expr {
    /// The node exactly as given; the constructors in `constructors.rs` also tidy it.
    pub fn new(op: Op, args: Vec<Self>, ty: Type, span: Span) -> Self {
        let mut reads = args.iter().fold(Reads::empty(), |reads, arg| reads | arg.reads);
        let mut free: Vec<Variable> = args.iter().flat_map(|arg| arg.free.iter().copied()).collect();
        match &op {
            Op::Pending(Pending::Where) => reads = (reads - Reads::HERE) | Reads::PENDING,
            Op::Where(_) => reads -= Reads::HERE,
            Op::Pending(Pending::CaseSum(_)) => reads |= Reads::PENDING | Reads::CASES,
            Op::Pending(_) => reads |= Reads::PENDING,
            Op::Here(_) => reads |= Reads::HERE,
            Op::Next(_) => reads |= Reads::NEXT,
            Op::Step(_) => reads |= Reads::STEP,
            Op::Steps => reads |= Reads::STEPS,
            Op::Fact(_) | Op::Register(_) => reads |= Reads::REGISTERS,
            Op::Outcome(_) | Op::Groups(_) => reads |= Reads::OUTCOME,
            Op::SetWith | Op::SetHas | Op::SetSize | Op::ListWith(_) | Op::ListOf(_) => reads |= Reads::SETS,
            Op::Variable(variable) => free.push(*variable),
            Op::Comprehension(bound) => free.retain(|variable| !bound.contains(variable)),
            _ => {}
        }
        free.sort_unstable();
        free.dedup();
        reads.set(Reads::VARIABLE, !free.is_empty());

        let size = args.iter().fold(1_u32, |size, arg| size.saturating_add(arg.size));
        let depth = 1 + args.iter().map(|arg| arg.depth).max().unwrap_or(0);
        let hash = FxBuildHasher.hash_one((&op, &args));
        Self(Arc::new(Node { op, args, ty, span, reads, size, depth, free, hash }))
    }

    /// The same node on other arguments.
    pub fn with_args(&self, args: Vec<Self>) -> Self {
        if args.len() == self.args.len() && args.iter().zip(&self.args).all(|(new, old)| new.is(old)) {
            return self.clone();
        }
        Self::new(self.op.clone(), args, self.ty.clone(), self.span)
    }

    /// Whether both are the very same node.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Whether it depends on nothing but these.
    pub fn reads_only(&self, allowed: Reads) -> bool {
        allowed.contains(self.reads)
    }

    /// Whether it reads this variable, and does not declare it.
    pub fn reads_variable(&self, variable: Variable) -> bool {
        self.free.contains(&variable)
    }

    /// Calls `visit` on each different node, parents first; it returns whether to look inside.
    pub fn walk(&self, mut visit: impl FnMut(&Self) -> bool) {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![self];
        while let Some(expr) = waiting.pop() {
            if (expr.args.is_empty() || seen.insert(expr.address())) && visit(expr) {
                waiting.extend(expr.args.iter().rev());
            }
        }
    }

    /// Whether any node does this.
    pub fn uses(&self, wanted: &Op) -> bool {
        let mut found = false;
        self.walk(|expr| {
            found |= expr.op == *wanted;
            !found
        });
        found
    }
}

impl std::ops::Deref for Expr {
    type Target = Node;
    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || (self.0.hash == other.0.hash && self.op == other.op && self.args == other.args)
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Drop for Node {
    /// Drops the tree in a loop, because a spec may be dropped on a thread with a small stack.
    fn drop(&mut self) {
        let mut waiting = std::mem::take(&mut self.args);
        while let Some(expr) = waiting.pop() {
            if let Some(mut node) = Arc::into_inner(expr.0) {
                waiting.append(&mut node.args);
            }
        }
    }
}
