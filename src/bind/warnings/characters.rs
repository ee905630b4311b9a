//! A `where` that looks for a character that its map cannot have.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bind::binder::{Binder, Bound};
use crate::bind::rules::{all_exprs, common_root};
use crate::check::model::{InputStep, Model};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{Comparison, Expr, Op, Pending, Reads, Type, Value};
use crate::host::{Budget, sorted_order};
use crate::syntax::tree::Shape;

pub(super) fn no_match(binder: &mut Binder) -> Bound<Vec<Diagnostic>> {
    let (model, mut warnings) = (binder.model, Vec::new());
    let alphabets = alphabets(model);
    if alphabets.is_empty() {
        return Ok(warnings);
    }

    for test in tests_in_wheres(model, &binder.budget)? {
        let sides = [(&test.args[0], &test.args[1]), (&test.args[1], &test.args[0])];
        let Some((layer, sought)) = sides.into_iter().find_map(|(map, other)| match map.op {
            Op::Pending(Pending::Layer(layer)) if other.reads_only(Reads::PENDING) => Some((layer, other)),
            _ => None,
        }) else {
            continue;
        };

        let (Some(alphabet), Ok(value)) = (alphabets.get(&layer), binder.value(sought)) else { continue };
        let lacks = |value: &Value| value.as_integer().is_some_and(|code| !alphabet.contains(&code));
        let lacking = match &value {
            Value::List(list) => list.iter().find(lacks),
            _ => Some(value).filter(lacks),
        };
        let Some(lacking) = lacking else { continue };

        let (name, shown) = (&model.layers[layer].name, lacking.show(&Type::Character));
        let has: Vec<_> = alphabet.iter().take(40).map(|&code| Value::Int(code).show(&Type::Character)).collect();
        let more = if alphabet.len() > has.len() { ", …" } else { "" };
        warnings.push(
            Diagnostic::new(Code::NoMatch, format!("no cell of `{name}` has the character {shown}"))
                .at(test.span, format!("{shown} never matches"))
                .help(format!("test for a character that `{name}` has: {}{more}", has.join(", "))),
        );
    }
    Ok(warnings)
}

/// The characters that each map can have, where the spec says so.
fn alphabets(model: &Model) -> FxHashMap<usize, BTreeSet<i64>> {
    let written = model.layers.iter().enumerate().filter_map(|(index, layer)| {
        let written = layer.written.as_ref().filter(|written| written.characters)?;
        Some((index, written.values.iter().copied().collect::<FxHashSet<_>>().into_iter().collect()))
    });
    let steps = model.header.iter().chain(model.repeat.iter().flat_map(|repeat| &repeat.steps));
    let read = steps.filter_map(|step| match step {
        InputStep::Read(read) if matches!(read.shape, Shape::Map) => {
            Some((read.target, read.alphabet.as_ref()?.iter().map(|&character| character as i64).collect()))
        }
        _ => None,
    });
    written.chain(read).collect()
}

/// Every `==`, `!=` and `in` inside a `where`, in the order written.
fn tests_in_wheres(model: &Model, budget: &Budget) -> Fallible<Vec<Expr>> {
    let nodes = |root: Expr, wanted: fn(&Op) -> bool| {
        let mut found = Vec::new();
        root.walk(|expr| {
            found.extend(wanted(&expr.op).then(|| expr.clone()));
            expr.reads.contains(Reads::PENDING)
        });
        found
    };
    let wheres = common_root(nodes(all_exprs(model), |op| *op == Op::Pending(Pending::Where)));
    let tests = nodes(wheres, |op| matches!(op, Op::In | Op::Compare(Comparison::Equal | Comparison::NotEqual)));
    let order = sorted_order(tests.len(), &|a, b| tests[a].span.cmp(&tests[b].span), budget)?;
    Ok(order.into_iter().map(|place| tests[place].clone()).collect())
}
