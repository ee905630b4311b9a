//! The built-in functions of a list.

use dashu_int::{IBig, UBig};

use super::{Arithmetic, Evaluator, Expr, Function, List, Region, Type, Value};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::sorted_order;

impl Evaluator<'_> {
    pub(super) fn of_list(&mut self, function: Function, list: &List, call: &Expr) -> Fallible<Value> {
        let length = list.len();

        // A range or a box gives most answers without being run through.
        match (function, list) {
            (Function::Len, _) => return self.checked(Value::number(UBig::from(length).into()), call),
            (Function::Min | Function::Max, _) if length == 0 => {
                return Err(Diagnostic::new(Code::Domain, "an empty list has no least or greatest element")
                    .at(call.args[0].span, "this list is empty")
                    .help("test `len(…) > 0` first, or join a default to it: `max([0] + list)`"));
            }
            (Function::Min, List::Box(region)) => return Ok(Value::cell(&region.low)),
            (Function::Max, List::Box(region)) => return Ok(Value::cell(&region.high)),
            (Function::Sum, List::Box(Region { low, high })) if low.len() == 1 => {
                let sum = (IBig::from(low[0]) + high[0]) * length / 2_u8;
                return self.checked(Value::number(sum.into()), call);
            }
            _ => self.run_through(length, call.args[0].span)?,
        }

        let mut result = match function {
            Function::Min | Function::Max => list.get(0),
            Function::Any => return Ok(Value::Int(list.iter().any(|value| value != Value::Int(0)).into())),
            Function::All => return Ok(Value::Int(list.iter().all(|value| value != Value::Int(0)).into())),
            Function::Sort | Function::Reverse => return self.reordered(function, list, call),
            Function::Product => Value::Int(1),
            _ => Value::cell(&vec![0; if let Type::Tuple(width) = call.ty { width } else { 1 }]),
        };
        for value in list.iter() {
            self.tick(2)?;
            result = match function {
                Function::Min => result.min(value),
                Function::Max => result.max(value),
                Function::Product => self.arithmetic(Arithmetic::Multiply, &result, &value, call.span)?,
                _ => self.arithmetic(Arithmetic::Add, &result, &value, call.span)?,
            };
        }
        Ok(result)
    }

    /// `sort` or `reverse`, of a list that may be run through.
    fn reordered(&mut self, function: Function, list: &List, call: &Expr) -> Fallible<Value> {
        let (length, element) = (list.len() as usize, |place: usize| list.get(place as u128));
        let order = match function {
            Function::Sort => sorted_order(length, &|a, b| element(a).cmp(&element(b)), &self.budget)?,
            _ => (0..length).rev().collect(),
        };
        self.building(|env, reordered| {
            order.into_iter().try_for_each(|place| env.append(reordered, element(place), call.span))
        })
    }

    /// `join`: the elements as they print, with a text between them.
    pub(super) fn joined_text(&mut self, list: &List, between: &str, call: &Expr) -> Fallible<Value> {
        self.run_through(list.len(), call.args[0].span)?;
        let (mut text, mut memory) = (String::new(), self.budget.empty_reservation("the joined text"));
        let ty = call.args[0].ty.element();
        for (place, element) in list.iter().enumerate() {
            let (gap, printed) =
                (if place == 0 { "" } else { between }, self.printed(&element, &ty, call.span)?.join(" "));
            memory.grow(2 * (gap.len() + printed.len()) as u64)?;
            text.extend([gap, &printed]);
        }
        Ok(Value::Text(text.into()))
    }
}
