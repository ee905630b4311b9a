//! Random expressions, against the scalar evaluator.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Batch, FAULT, LANES};
use crate::diagnostic::Span;
use crate::expr::{
    Arithmetic, Axis, CellSet, Comparison, Env, Expr, Function, Going, Grid, Layer, List, Op, Storage, Type, Value,
};
use crate::host::Budget;

fn layers(rng: &mut Pcg64) -> Vec<Op> {
    let axis = |going| {
        let (name, span) = (String::new(), Span::default());
        Axis { name, low: Some(-2), high: Some(3), wrapping: false, going: Some(going), span }
    };
    let grid = Grid { axes: vec![axis(Going::Right), axis(Going::Up)] };
    let mut cells = CellSet::new(2, 0);
    for at in -2..3 {
        cells.insert(&[at, rng.random_range(-2..4)]);
    }
    let stores = [
        Storage::Bits { words: vec![rng.random()], values: [4, -1] },
        Storage::Bytes { bytes: (0..36).map(|_| rng.random_range(0..12)).collect(), base: 47 },
        Storage::Narrow((0..36).map(|_| rng.random()).collect()),
        Storage::Sparse { cells: cells.clone(), values: vec![5, 4, 3, 2, 1], default: 9 },
    ];
    let layer = |storage| Op::Layer(Arc::new(Layer::new(String::new(), &grid, storage, (i64::MIN, i64::MAX))));
    let cells = Arc::new(cells);
    stores.into_iter().map(layer).chain([Op::Member(cells.clone()), Op::Rank(cells)]).collect()
}

fn integer(rng: &mut Pcg64, layers: &[Op], depth: u32) -> Expr {
    use {Arithmetic::*, Comparison::*, Function::*};
    if depth == 0 {
        return match rng.random_range(0..4) {
            0 => Expr::integer(*[0, 1, 2, 3, 7, -3, 1 << 31, (1 << 31) - 1, 1 << 62].choose(rng).unwrap()),
            choice => Expr::leaf(Op::Register(choice - 1)),
        };
    }
    let [a, b, c] = [0; 3].map(|_| rng.random_range(0..depth)).map(|depth| integer(rng, layers, depth));
    let node = |op, args| Expr::new(op, args, Type::Integer, Span::default());
    let list = |list| Expr::constant(Value::list(list), Type::list(Type::Integer), Span::default());
    let comparison = *[Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual].choose(rng).unwrap();
    let operator = *[Add, Subtract, Multiply, FloorDivide, Remainder].choose(rng).unwrap();
    match rng.random_range(0..13) {
        0..3 => node(Op::Arithmetic(operator), vec![a, b]),
        3 => node(Op::Chain([operator, Subtract].into()), vec![a, b, c]),
        4 => Expr::call(*[Min, Max, Xor, BitAnd, BitOr, Gcd].choose(rng).unwrap(), vec![a, b, c]),
        5 => Expr::call(*[Abs, Sign, Digit, Isqrt].choose(rng).unwrap(), vec![a]),
        6 => Expr::if_else(a.compare(comparison, Expr::integer(1)), b, c),
        7 => Expr::all([a.compare(comparison, b.clone()), c.compare(Less, b)]),
        8 => Expr::any([a.compare(comparison, b.clone()), c.compare(Less, b)]),
        9 => node(Op::Index, vec![list(List::integers(vec![4, 0, -2])), a]),
        10 => node(Op::In, vec![a, list(if rng.random() { List::range(-1, 2) } else { List::integers(vec![3, 0]) })]),
        _ => node(layers.choose(rng).unwrap().clone(), vec![a, b]),
    }
}

#[test]
fn agrees_with_the_scalar_evaluator() {
    let rng = &mut Pcg64::seed_from_u64(1);
    let mut budget = Budget::new(None, u64::MAX, 1);
    let (layers, mut env) = (layers(rng), Env::new(&budget));
    for round in 0..1500 {
        budget.overrides.portable = round % 2 == 0;
        let expr = integer(rng, &layers, 4);
        let mut batch = Batch::new([&expr], &budget);
        let lanes = *[1, 7, 33, LANES].choose(rng).unwrap();
        let range = [0..4, -3..5, 0..1 << 31][round % 3].clone();
        let inputs = [0; 3].map(|_| (0..lanes).map(|_| rng.random_range(range.clone())).collect::<Vec<i64>>());
        (0..3).for_each(|register| batch.load(&Op::Register(register), &inputs[register]));
        batch.run(lanes);
        for (lane, &value) in batch.values(0).iter().enumerate() {
            env.registers = inputs.iter().map(|input| input[lane]).collect();
            let expected = env.integer(&expr);
            assert!(expected.is_ok() || batch.failed(0), "round {round}");
            // The least integer itself may be taken for a failure; only 2^62 leads there.
            let doubtful = value == FAULT && expr.uses(&Op::Constant(Value::Int(1 << 62)));
            assert!(doubtful || value == expected.unwrap_or(FAULT), "round {round}, {:?}", env.registers);
        }
    }
}
