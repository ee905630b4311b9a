//! A network that evaluates the rules as it goes, for a batch of nodes at a time. It takes what has no small tables:
//! offsets that depend on the cell or wrap, slides, and rules that mix the cell with the state in many ways.

use pulp::Arch;

use super::dominance::along_digit;
use super::far_jumps::{FarJumps, Jumper};
use super::keys::{KEY_LIMIT, Keys};
use super::marks::{Dominance, Mark, Marks, with_mark};
use super::network::{Arrival, Arrivals, BATCH, Follower, Network, Node, Outline, StartVisitor};
use super::padded_grid::PaddedGrid;
use super::planes::has_bit;
use super::slides::{Glider, Slide};
use super::{TOO_MANY, number};
use crate::engine::common::costs::{flood as cost, graph, work};
use crate::engine::common::flat_move::FlatMove;
use crate::engine::common::job::Stop;
use crate::expr::{Batch, Expr, FAULT, Folder, Interval, LANES, Op, Reads, Region, Value, vectors};
use crate::host::{Budget, Meter, Reservation};
use crate::number::in_vectors;
use crate::plan::{Plan, Walker, without_loops};

const FAILS: &str = "a rule may fail on some move";
const _: () = assert!(BATCH <= LANES && BATCH <= 1 << u8::BITS);

/// The expressions of one move, in the order in which they are evaluated. The new state is among them for its failures.
const LANDS: usize = 0;
const PLACE: usize = 1;
const IS_ALLOWED: usize = 2;
/// What it adds to the key or, for a register, the new key.
const KEY: usize = 4;
/// The new state if every test holds, `keep` too, and else the one past the last.
const TARGET: usize = 5;
const OUTPUTS: usize = 6;

/// A state is numbered by its registers, as the digits of one integer.
pub(super) struct EvaluatedNetwork<'a> {
    outline: Outline,
    keys: &'a Keys,
    budget: &'a Budget,
    arch: Arch,
    /// The expressions of the moves that are no slides, which have the first arcs.
    jumps: Vec<Expr>,
    /// Each slide, with expressions that read its distance as `steps`.
    slides: Vec<(Slide, [Expr; OUTPUTS])>,
    far_jumps: Option<&'a FarJumps>,
    /// A bit for each place that is not blocked.
    open: Vec<u64>,
    /// The values of each register, and what one more is worth in the number of a state.
    digits: Vec<(Interval, u32)>,
    starts: Vec<(Arrival, i64)>,
    memory: Reservation,
}

impl<'a> EvaluatedNetwork<'a> {
    pub fn new(
        plan: &'a Plan,
        far_jumps: Option<&'a FarJumps>,
        keys: &'a Keys,
        has_marks: bool,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let near = far_jumps.map_or(plan, |far| &far.near);
        let (slides, jumps): (Vec<_>, Vec<_>) = without_loops(near, budget)?.into_iter().partition(|rule| rule.slide);
        let units = slides.iter().map(|rule| Slide::unit_of(rule, plan)).collect::<Result<Vec<_>, _>>()?;
        let grid = PaddedGrid::new(&plan.region, &units.iter().map(|unit| &unit[..]).collect::<Vec<_>>())?;
        let mut memory = budget.empty_reservation("the arrays of cells");
        let open = grid.bits(&plan.blocked.negated(), &plan.region, &mut memory, budget)?;

        let (mut digits, mut states) = (Vec::new(), 1);
        for (index, register) in plan.registers.iter().enumerate() {
            let is_key = matches!(keys, Keys::Register { register, .. } if *register == index);
            digits.push(if is_key { (Interval::ALL, 0) } else { (register.range, states) });
            states *= if is_key { 1 } else { register.range.size() as u32 };
        }

        let (mut weights, mut weight_numbers) = (Vec::new(), Vec::new());
        for rule in jumps.iter().chain(&slides) {
            let weight = if plan.goal.sums.is_empty() { Some(&Value::Int(1)) } else { rule.weight.as_constant() };
            weight_numbers.push(number(&mut weights, weight.ok_or("a weight has too many values")?.clone()) as u32);
        }

        let costs = plan.moves.first().map_or(&[][..], |rule| &rule.costs);
        let are_alike = matches!(keys, Keys::Costs { .. }) && plan.moves.iter().all(|rule| rule.costs == costs);
        let dominance = match plan.budget_register().filter(|_| has_marks && states > 1) {
            Some((register, sign)) if digits[register].1 > 0 => {
                memory.grow(8 * u64::from(states))?;
                along_digit(states, (digits[register].0.size() as u32, digits[register].1), sign)
            }
            _ => Dominance::None,
        };
        let outline = Outline {
            grid,
            states: states as usize,
            dominance,
            is_first_best: are_alike && costs.iter().all(|cost| cost.reads_only(Reads::NEXT)),
            is_uniform: are_alike && costs.iter().all(|cost| cost.as_integer().is_some()),
            // That a register's key never falls is known only once every move has been made.
            may_fail: plan.can_fail() || matches!(keys, Keys::Register { .. }),
            weights,
            weight_numbers,
            node_work: work(cost::EVALUATED_MOVE * (1 + jumps.len() + slides.len()) as f64),
        };
        let mut network = Self {
            outline,
            keys,
            budget,
            arch: vectors(budget),
            jumps: Vec::new(),
            slides: Vec::new(),
            far_jumps,
            open,
            digits,
            starts: Vec::new(),
            memory,
        };

        let (mut folder, mut ranges) = (Folder::new(budget), plan.ranges());
        ranges.steps = Interval::new(1, plan.region.cells() as i64);
        for rule in &jumps {
            let outputs = network.outputs(FlatMove::new(rule, plan, &ranges, &mut folder).ok_or(TOO_MANY)?);
            network.jumps.extend(outputs);
        }
        for rule in &slides {
            let (slide, rest) = Slide::new(rule, plan, &network.outline, &mut folder, &mut network.memory, budget)?;
            let outputs = network.outputs(FlatMove::new(&rest, plan, &ranges, &mut folder).ok_or(TOO_MANY)?);
            network.slides.push((slide, outputs));
        }
        network.memory.grow(Batch::bytes(network.jumps.iter().chain(network.slides.iter().flat_map(|it| &it.1))))?;
        network.list_starts(plan)?;
        Ok(network)
    }

    /// The node of a walker's state, unless it lies outside the network.
    pub fn node_of(&self, state: &[i64]) -> Option<Node> {
        let (grid, axes) = (&self.outline.grid, self.outline.grid.strides.len());
        let place = grid.region.contains(&state[..axes]).then(|| grid.place(&state[..axes]) as u32)?;
        Some(Node { place, state: number_of(&state[axes + 1..], &self.digits)? })
    }

    fn outputs(&self, flat: FlatMove) -> [Expr; OUTPUTS] {
        // A sum of values, each less its lowest and times its unit.
        let number = |terms: &mut dyn Iterator<Item = (&Expr, i64, i64)>| {
            let term = |(value, low, unit): (&Expr, i64, i64)| {
                let value =
                    if low == 0 { value.clone() } else { value.clone().plus(Expr::integer(low.wrapping_neg())) };
                if unit == 1 { value } else { value.times(Expr::integer(unit)) }
            };
            terms.filter(|(.., unit)| *unit != 0).map(term).reduce(Expr::plus).unwrap_or(Expr::integer(0))
        };
        let grid = &self.outline.grid;
        let place = number(&mut flat.next.iter().zip(&grid.strides).map(|(at, stride)| (at, 0, *stride as i64)));
        let lows = grid.region.low.iter().zip(&grid.strides).map(|(low, stride)| low.wrapping_mul(*stride as i64));
        let place = place.plus(Expr::integer(lows.fold(grid.first as i64, i64::wrapping_sub)));

        let digits = flat.updates.iter().zip(&self.digits);
        let state = number(&mut digits.map(|(value, (range, unit))| (value, range.low, i64::from(*unit))));
        let key = match self.keys {
            Keys::Costs { units } => number(&mut flat.costs.iter().zip(units).map(|(cost, unit)| (cost, 0, *unit))),
            Keys::Register { register, sign } => number(&mut [(&flat.updates[*register], 0, *sign)].into_iter()),
        };
        let is_made = Expr::all([flat.lands.clone(), flat.is_allowed.clone(), flat.keep]);
        let target = Expr::if_else(is_made, state.clone(), Expr::integer(self.outline.states as i64));
        [flat.lands.clone(), Expr::if_else(flat.lands, place, Expr::integer(0)), flat.is_allowed, state, key, target]
    }

    /// The arcs of the starts follow those of the moves, one for each weight.
    fn list_starts(&mut self, plan: &Plan) -> Result<(), Stop> {
        let (Outline { grid, weights, weight_numbers, .. }, mut fits) = (&mut self.outline, true);
        Walker::new(plan, self.budget).starts(|start| {
            let (cell, registers) = (&start.state[..plan.axes()], &start.state[plan.axes() + 1..]);
            match number_of(registers, &self.digits).zip(self.keys.pack(registers, start.costs)) {
                Some((state, key)) if weights.len() < LANES => {
                    let weight = if plan.goal.sums.is_empty() { Value::Int(1) } else { start.weight.clone() };
                    let arc = (weight_numbers.len() + number(weights, weight)) as u32;
                    self.memory.make_room(&mut self.starts, 1)?;
                    self.starts
                        .push((Arrival { to: Node { place: grid.place(cell) as u32, state }, source: 0, arc }, key));
                }
                _ => fits = false,
            }
            Ok(())
        })?;
        weight_numbers.extend(0..weights.len() as u32);
        if fits { Ok(()) } else { Err(Stop::declined("the starts have too many values")) }
    }

    #[inline]
    fn digit(&self, state: u32, register: usize) -> i64 {
        match self.digits[register] {
            (_, 0) => 0,
            (range, _) if self.digits.len() == 1 => range.low + i64::from(state),
            (range, unit) => range.low + i64::from(state / unit % range.size() as u32),
        }
    }

    /// Evaluates a batch on some nodes.
    fn run(&self, batch: &mut Batch, nodes: &[Node], key: i64) {
        let (grid, mut rests) = (&self.outline.grid, [0; BATCH]);
        rests.iter_mut().zip(nodes).for_each(|(rest, node)| *rest = node.place - grid.first as u32);
        for (axis, (&stride, low)) in grid.strides.iter().zip(&grid.region.low).enumerate() {
            let (mut unread, rests) = (None, &mut rests[..nodes.len()]);
            let lanes = batch.input(&Op::Here(axis)).unwrap_or_else(|| unread.insert([0; LANES])).iter_mut().zip(rests);
            match stride as u32 {
                1 => lanes.for_each(|(at, rest)| *at = low + i64::from(std::mem::take(rest))),
                stride => lanes.for_each(|(at, rest)| (*at, *rest) = (low + i64::from(*rest / stride), *rest % stride)),
            }
        }
        for register in 0..self.digits.len() {
            let Some(lanes) = batch.input(&Op::Register(register)) else { continue };
            match self.keys {
                Keys::Register { register: own, sign } if *own == register => lanes[..nodes.len()].fill(sign * key),
                _ => lanes.iter_mut().zip(nodes).for_each(|(lane, node)| *lane = self.digit(node.state, register)),
            }
        }
        batch.run(nodes.len());
    }

    /// Adds to the arrivals what a batch has made of one move, whose expressions there begin at `first`.
    fn land(
        &self,
        (batch, first): (&Batch, usize),
        (sources, arc): (&[u32], u32),
        key: i64,
        marks: &mut Marks,
        arrivals: &mut Arrivals,
    ) -> Result<(), Stop> {
        let values: [_; OUTPUTS] = std::array::from_fn(|output| batch.values(first + output));
        // A failure matters only where all that is evaluated before it lets the move go on.
        let is_met = |output: usize, lane: usize| {
            let lands = || values[LANDS][lane] != 0 && has_bit(&self.open, values[PLACE][lane] as usize);
            output <= PLACE || (lands() && (output == IS_ALLOWED || values[IS_ALLOWED][lane] != 0))
        };
        for output in (0..OUTPUTS).filter(|output| batch.failed(first + output)) {
            if values[output].iter().enumerate().any(|(lane, value)| *value == FAULT && is_met(output, lane)) {
                return Err(Stop::declined(FAILS));
            }
        }

        arrivals.make_room(sources.len())?;
        let (before, none, open) = (arrivals.len, self.outline.states as u64, &self.open[..]);
        let base = if let Keys::Costs { .. } = self.keys { key } else { 0 };
        let (items, keys, takes) = (&mut arrivals.items[..], &mut arrivals.keys[..], marks.on_arrival);
        let (places, targets) = (values[PLACE], values[TARGET]);
        let node = |place: i64, target: i64| Node { place: place as u32, state: none.min(target as u64) as u32 };
        // Most moves lead to no new node, so a first loop does no more than find that out.
        arrivals.len = with_mark!(marks, mut mark => in_vectors(self.arch, #[inline(always)] || {
            let (mut tried, mut count, mut found) = ([0_u8; BATCH], 0, before);
            for (lane, (place, target)) in places.iter().zip(targets).enumerate() {
                tried[count % BATCH] = lane as u8;
                count += usize::from(mark.is_new(node(*place, *target)));
            }
            for lane in tried[..count].iter().map(|lane| usize::from(*lane)) {
                let to = node(places[lane], targets[lane]);
                items[found] = Arrival { to, source: sources[lane], arc };
                keys[found] = base.wrapping_add(values[KEY][lane]);
                found += usize::from(if takes { mark.take(to) } else { has_bit(open, to.place as usize) });
            }
            found
        }));

        // A register's key must not fall, even on a move to a marked node.
        if let Keys::Register { .. } = self.keys {
            let is_made = |lane: usize| (values[TARGET][lane] as u64) < none && is_met(KEY, lane);
            if (0..sources.len()).any(|lane| !(key..KEY_LIMIT).contains(&values[KEY][lane]) && is_made(lane)) {
                return Err(Stop::declined("a move may improve the objective"));
            }
        }
        Ok(())
    }
}

/// The number of a state, unless some register is out of its range.
fn number_of(registers: &[i64], digits: &[(Interval, u32)]) -> Option<u32> {
    let digit = |(value, (range, unit)): (&i64, &(Interval, u32))| {
        range.contains(*value).then(|| (value.wrapping_sub(range.low) as u32).wrapping_mul(*unit))
    };
    registers.iter().zip(digits).map(digit).sum()
}

/// One thread's evaluators.
struct Evaluator<'a> {
    network: &'a EvaluatedNetwork<'a>,
    jumps: Batch,
    slides: Vec<Batch>,
    glider: Glider<'a>,
    jumper: Option<Jumper<'a>>,
    /// Each number below [`BATCH`].
    all: Vec<u32>,
    meter: Meter<'a>,
}

impl Evaluator<'_> {
    fn follow(&mut self, from: &[Node], key: i64, marks: &mut Marks, arrivals: &mut Arrivals) -> Result<(), Stop> {
        let (network, jumps) = (self.network, self.network.jumps.len() / OUTPUTS);
        self.meter.spend(cost::BATCH_WORK * (jumps + self.slides.len()) as u64)?;
        arrivals.clear();
        if jumps > 0 {
            network.run(&mut self.jumps, from, key);
        }
        for arc in 0..jumps {
            network.land((&self.jumps, arc * OUTPUTS), (&self.all[..from.len()], arc as u32), key, marks, arrivals)?;
        }

        for (((slide, _), batch), arc) in network.slides.iter().zip(&mut self.slides).zip(jumps as u32..) {
            self.glider.glide(slide, from, key, marks, &mut |nodes, sources, distances, marks| {
                batch.load(&Op::Steps, distances);
                network.run(batch, nodes, key);
                network.land((batch, 0), (sources, arc), key, marks, arrivals)
            })?;
        }
        self.jump_far(from, key, marks, arrivals)?;
        if network.outline.is_uniform && arrivals.len > 0 {
            arrivals.shared_key = Some(arrivals.keys[0]);
        }
        self.glider.note(arrivals, marks)
    }

    fn jump_far(&mut self, from: &[Node], key: i64, marks: &mut Marks, arrivals: &mut Arrivals) -> Result<(), Stop> {
        let (network, Some(jumper)) = (self.network, &mut self.jumper) else { return Ok(()) };
        let (grid, axes) = (&network.outline.grid, network.outline.grid.strides.len());
        network.run(&mut jumper.batch, from, key);
        for (node, source) in from.iter().zip(0..) {
            if !jumper.is_first(source as usize)? {
                continue;
            }
            let mut state = vec![0; axes + 1 + network.digits.len()];
            grid.cell_at(node.place, &mut state[..axes]);
            network.registers(node.state, &mut state[axes + 1..]);
            network.keys.unpack(key, &mut state[axes + 1..], &mut []);

            let (base, mut is_sound) = (if let Keys::Costs { .. } = network.keys { key } else { 0 }, true);
            jumper.jump(&state, |landing| {
                self.meter.spend(work(graph::MOVE))?;
                let new_key = network.keys.pack(&landing.state[axes + 1..], landing.costs).map(|own| base + own);
                match network.node_of(landing.state).zip(new_key.filter(|new_key| *new_key >= key)) {
                    Some((to, new_key)) => {
                        let takes = marks.on_arrival;
                        let is_new = with_mark!(marks, mut mark => if takes { mark.take(to) } else { mark.is_new(to) });
                        arrivals.make_room(1)?;
                        arrivals.push_if(is_new, Arrival { to, source, arc: 0 }, new_key);
                    }
                    None => is_sound = false,
                }
                Ok(())
            })?;
            is_sound.then_some(()).ok_or("a move may improve the objective")?;
        }
        Ok(())
    }
}

impl Network for EvaluatedNetwork<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn registers(&self, state: u32, into: &mut [i64]) {
        into.iter_mut().enumerate().for_each(|(register, value)| *value = self.digit(state, register));
    }

    fn starts(&self, part: &Region, visit: &mut StartVisitor<'_>) -> Result<(), Stop> {
        let (mut starts, span) = (Arrivals::new(self.budget), self.outline.grid.span(part));
        for some in self.starts.chunks(BATCH) {
            starts.clear();
            starts.make_room(some.len())?;
            some.iter()
                .for_each(|(start, key)| starts.push_if(span.contains(&(start.to.place as usize)), *start, *key));
            visit(&starts)?;
        }
        Ok(())
    }

    fn open_places(&self) -> Option<&[u64]> {
        Some(&self.open)
    }

    fn follower(&self) -> Box<Follower<'_>> {
        let budget = self.budget;
        let mut evaluator = Evaluator {
            network: self,
            jumps: Batch::new(&self.jumps, budget),
            slides: self.slides.iter().map(|(_, outputs)| Batch::new(outputs, budget)).collect(),
            glider: Glider::new(&self.open, self.slides.iter().any(|(slide, _)| slide.yields), budget),
            jumper: self.far_jumps.map(|far| Jumper::new(far, budget)),
            all: (0..BATCH as u32).collect(),
            meter: budget.meter(),
        };
        Box::new(move |from, key, marks, arrivals| evaluator.follow(from, key, marks, arrivals))
    }
}
