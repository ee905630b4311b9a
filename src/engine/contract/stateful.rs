//! Solves a network whose stations change the registers. A state is listed wherever free walks could bring it, even
//! with the residue 0, so the lists are the same under every modulus.

use super::network::{Arrivals, Network};
use super::stations::Station;
use super::transitions::Transitions;
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::host::Reservation;
use crate::number::Ring;

/// An amount for each state, with the list of those that have one.
#[derive(Default)]
struct Sums {
    sums: Vec<u128>,
    touched: Vec<u32>,
}

/// This marks a state without an amount, since no sum is ever so large.
const UNTOUCHED: u128 = u128::MAX;

impl Sums {
    #[inline(always)]
    fn add(&mut self, ring: Ring, state: u32, a: u64, b: u64) {
        if state as usize >= self.sums.len() {
            self.sums.resize(state as usize + 1, UNTOUCHED);
        }
        let sum = &mut self.sums[state as usize];
        if *sum == UNTOUCHED {
            *sum = 0;
            self.touched.push(state);
        }
        ring.accumulate(sum, a, b);
    }

    fn drain(&mut self, ring: Ring) -> impl Iterator<Item = (u32, u64)> {
        let Self { sums, touched } = self;
        touched
            .drain(..)
            .map(move |state| (state, ring.reduce(std::mem::replace(&mut sums[state as usize], UNTOUCHED))))
    }
}

/// With `first_passages`, the walks between stations are first cleared of those that touch another. That takes cubic
/// time, but then a station takes nothing back, and sends only the few states that it makes.
pub(super) fn solve(network: &Network<'_>, first_passages: bool) -> Result<Arrivals, Stop> {
    let (ring, list, budget) = (network.ring, &network.stations.list, network.budget);
    let mut transitions = Transitions::new(network.problem.plan, &network.problem.rules, ring, budget);
    let mut memory = budget.reserve(32 * list.len() as u64, "the counts at the special cells")?;
    let passages = first_passages.then(|| passages(network, &mut memory)).transpose()?;
    let (mut arrivals, mut sent) = (Arrivals::default(), Vec::<(usize, Vec<(u32, u64)>)>::new());
    let (mut coming, mut going) = (Sums::default(), Sums::default());
    let mut meter = budget.meter();

    for (index, station) in list.iter().enumerate() {
        if !station.kind.receives() {
            sent.push((index, vec![network.seed(station, &mut transitions)?]));
            continue;
        }
        for (from, states) in &sent {
            let walks = match &passages {
                Some(passages) => passages[*from][index - from - 1],
                None => network.between(&list[*from], station, &mut meter)?,
            };
            meter.spend(step::OPERATION + states.len() as u64)?;
            if let Some(walks) = walks {
                states.iter().for_each(|&(state, amount)| coming.add(ring, state, amount, walks));
            }
        }

        let rule = network.set_move(station, &mut transitions);
        let taken_back = ring.modulus.subtract(0, network.passing(station));
        for (state, amount) in coming.drain(ring) {
            meter.spend(step::LOOKUP)?;
            if !station.kind.sends() {
                memory.grow(16 * (network.problem.plan.state_width() as u64 + 1))?;
                arrivals.push(
                    network.problem.plan,
                    network.stations.point(station),
                    transitions.registers(state),
                    amount,
                );
                continue;
            }
            if let Some(rule) = rule
                && let Some((after, weight)) = transitions.carry(rule, state)?
            {
                going.add(ring, after, amount, weight);
            }
            if passages.is_none() {
                going.add(ring, state, amount, taken_back);
            }
        }

        if !going.touched.is_empty() {
            memory.grow(16 * going.touched.len() as u64)?;
            sent.push((index, going.drain(ring).collect()));
        }
        budget.advance(1, step::ROW)?;
    }
    Ok(arrivals)
}

/// From each station to each later one, the walks that touch no station on the way.
fn passages(network: &Network<'_>, memory: &mut Reservation) -> Result<Vec<Vec<Option<u64>>>, Stop> {
    let (ring, list) = (network.ring, &network.stations.list);
    memory.grow(12 * (list.len() as u64).pow(2))?;
    let (mut rows, mut meter) = (Vec::<Vec<Option<u64>>>::new(), network.budget.meter());

    // For each station, the walks to it from each earlier one, with the weight of passing through that one.
    let mut through: Vec<Vec<u64>> = (0..list.len()).map(Vec::with_capacity).collect();
    for (index, from) in list.iter().enumerate() {
        let free = |to: &Station| {
            if from.kind.sends() && to.kind.receives() { network.between(from, to, &mut meter) } else { Ok(None) }
        };
        rows.push(list[index + 1..].iter().map(free).collect::<Result<_, _>>()?);
        for (column, walks) in through[index + 1..].iter_mut().zip(&rows[index]) {
            column.push(ring.multiply(walks.unwrap_or(0), network.passing(from)));
        }
        meter.spend(step::PRODUCT * rows[index].len() as u64)?;
    }

    // A walk that touches stations has a first one, so those walks are subtracted by their first passages.
    for (index, row) in rows.iter_mut().enumerate() {
        let mut firsts = Vec::with_capacity(row.len());
        for (walks, column) in row.iter_mut().zip(&through[index + 1..]) {
            *walks = walks.map(|walks| ring.modulus.subtract(walks, ring.dot(&firsts, &column[index + 1..])));
            firsts.push(walks.unwrap_or(0));
        }
        meter.spend(row.len() as u64 * ring.dot_work(row.len() / 2))?;
    }
    Ok(rows)
}
