//! Leaves a node to the scalar evaluator, and remembers its recent answers.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{FAULT, Slot};
use crate::expr::{Env, Expr, Op, Reads};
use crate::host::Budget;

const CACHE_ENTRIES: usize = 512;

pub(super) struct Fallback {
    /// The node, with each of its arguments replaced by a register.
    expr: Expr,
    env: Env,
    /// For each entry, the arguments and then the answer. An entry that starts with [`FAULT`] matches no lane.
    cache: Vec<i64>,
}

impl Fallback {
    /// Also gives the arguments: the largest integers inside `expr`, or only its leaves if it is to stay `whole`.
    pub fn new(expr: &Expr, whole: bool, budget: &Budget) -> (Self, Vec<Expr>) {
        // A part that is evaluated only sometimes must not be pulled out, where its failure would always count.
        let mut whole = whole;
        expr.walk(|node| {
            whole |= matches!(node.op, Op::Where(_) | Op::Comprehension(_) | Op::If | Op::And | Op::Or);
            !whole && (node.is(expr) || !node.ty.is_scalar())
        });

        let mut args: Vec<Expr> = Vec::new();
        let varying = Reads::HERE | Reads::MOVE | Reads::PATH;
        let template = expr.replace(varying, &mut |node| {
            let taken = node.args.is_empty() || (!whole && node.ty.is_scalar() && !node.is(expr));
            taken.then(|| {
                let place = args.iter().position(|arg| arg == node).unwrap_or_else(|| {
                    args.push(node.clone());
                    args.len() - 1
                });
                Expr::new(Op::Register(place), Vec::new(), node.ty.clone(), node.span)
            })
        });
        if args.is_empty() {
            args.push(Expr::integer(0));
        }
        (Self { expr: template, env: Env::new(budget), cache: Vec::new() }, args)
    }

    #[inline(never)]
    pub fn apply(&mut self, slots: &[Box<Slot>], args: &[usize], out: &mut [i64]) -> bool {
        let width = args.len();
        self.cache.resize(CACHE_ENTRIES * (width + 1), FAULT);
        for (lane, out) in out.iter_mut().enumerate() {
            self.env.registers.clear();
            self.env.registers.extend(args.iter().map(|&arg| slots[arg].lanes[lane]));
            if self.env.registers.contains(&FAULT) {
                *out = FAULT;
                continue;
            }

            let place = FxBuildHasher.hash_one(&self.env.registers) as usize % CACHE_ENTRIES;
            let entry = &mut self.cache[place * (width + 1)..][..=width];
            if !entry.iter().zip(&self.env.registers).all(|(known, wanted)| known == wanted) {
                entry[..width].copy_from_slice(&self.env.registers);
                entry[width] = self.env.integer(&self.expr).unwrap_or(FAULT);
            }
            *out = entry[width];
        }
        out.contains(&FAULT)
    }
}
