//! Builds the planes that carry paths along a window, so that its length costs little or nothing.
//!
//! | the window | its carrier |
//! |---|---|
//! | ends only at the border | a running sum |
//! | ends sooner, and sums can be taken back | a running sum, which each path leaves again past its end |
//! | begins at the border of a later row | a running sum from its end backwards, made on entering that row |
//! | lies ahead in the same row | a sliding window, or a tree of the ends |
//! | any other | a plane for each power of two, each of which feeds the one below twice |
//! | compares keys, or costs their product | a hub |

use super::window::{Leg, Window};
use super::{Builder, Plane, Relay};
use crate::engine::common::job::Stop;
use crate::engine::scan::formula::{self, apply, at_most, combine, coordinate};
use crate::engine::scan::problem::{Factor, Transition};
use crate::expr::{Arithmetic, Comparison, Expr, Function};

/// Where the paths go that a carrier has brought to a state.
#[derive(Clone, PartialEq)]
pub(super) struct Outlet {
    pub plane: usize,
    pub factor: Factor,
}

/// Windows that have the same carrier, unit and outlet share a plane.
#[derive(Clone, PartialEq)]
pub(super) enum Carrier {
    /// It holds whether a blocked cell ends it.
    RunningSum(bool),
    /// It reaches back to the first lane.
    Backward,
    /// It reaches 2 to this power of states.
    Doubling(u32),
    Relay(Relay),
}

/// Paths on their way into a window.
#[derive(Clone)]
pub(super) struct Entry {
    pub from: usize,
    pub transition: Transition,
    pub is_negative: bool,
}

impl Entry {
    fn with(&self, transition: Transition, guard: Expr) -> Self {
        let mut entry = Self { transition, ..*self };
        entry.transition.factor.guards.push(guard);
        entry
    }
}

impl Builder<'_> {
    /// Adds the window's planes and edges; `false` if no carrier suits it.
    pub(super) fn add_window(&mut self, from: usize, window: &Window, is_negative: bool) -> Result<bool, Stop> {
        let into = self.plane_of(&window.entry).as_integer().and_then(|plane| usize::try_from(plane).ok());
        let Some(plane) = into.filter(|plane| *plane < self.layout.planes() as usize) else { return Ok(false) };
        let (outlet, entry) = (
            Outlet { plane, factor: window.exit.clone() },
            Entry { from, transition: window.entry.clone(), is_negative },
        );
        match (&window.legs[..], window.entry.is_blockable) {
            ([Leg { is_open: true, border: None, .. }], true)
                if window.keys.is_empty() && window.entry.loops[0].low().is_true() => {}
            (_, true) => return Ok(false),
            _ if !window.keys.is_empty() => return self.add_hub(entry, window, outlet),
            _ => {}
        }
        self.add_legs(entry, &window.legs, outlet).map(|()| true)
    }

    /// Takes the last leg. What enters it still has the other loops, which are then windows into its planes.
    fn add_legs(&mut self, entry: Entry, legs: &[Leg], outlet: Outlet) -> Result<(), Stop> {
        let Some((leg, others)) = legs.split_last() else {
            return self.add_edge(entry, Some(outlet.plane));
        };
        let Some(border) = &leg.border else { return self.add_leg(entry, leg, others, outlet) };

        // Those that begin outside the box are cut short, and the others keep their common length.
        let (place, mut cut_short) = (others.len(), entry.transition.clone());
        let begins_inside = at_most(border, &cut_short.loops[place].low());
        cut_short.loops[place].lows = vec![border.clone()];
        let from_the_border = entry.with(cut_short, begins_inside.negated());
        if others.is_empty() && self.is_along(&leg.unit, self.layout.lane) && self.leaves_its_row(&entry.transition) {
            self.add_from_the_first_lane(from_the_border, leg, border, &outlet)?;
        } else {
            self.add_leg(from_the_border, leg, others, outlet.clone())?;
        }
        self.add_leg(entry.with(entry.transition.clone(), begins_inside), leg, others, outlet)
    }

    fn leaves_its_row(&self, transition: &Transition) -> bool {
        self.layout.outer.iter().any(|index| transition.shift(*index).as_integer().is_some_and(|shift| shift != 0))
    }

    /// Takes a window's only leg, which begins on the first lane of a later row. Its paths enter at its far end.
    fn add_from_the_first_lane(&mut self, entry: Entry, leg: &Leg, first: &Expr, outlet: &Outlet) -> Result<(), Stop> {
        if entry.transition.ranges(&self.ranges).is_none() {
            return Ok(());
        }
        let last_lane = combine(&[(first, 1)], self.layout.lanes() as i64 - 1);
        let end = if leg.is_open {
            last_lane
        } else {
            self.simplify(&Expr::call(Function::Min, vec![entry.transition.loops[0].high(), last_lane]))
        };
        let plane = self.carrier(&Carrier::Backward, &[], outlet)?;
        let transition = entry.transition.at(0, &end, &mut self.folder);
        self.add_edge(Entry { transition, ..entry }, Some(plane))
    }

    fn add_leg(&mut self, entry: Entry, leg: &Leg, others: &[Leg], outlet: Outlet) -> Result<(), Stop> {
        let (place, whole) = (others.len(), &entry.transition);
        let (low, high) = (whole.loops[place].low(), whole.loops[place].high());
        let Some(ranges) = whole.ranges(&self.ranges) else { return Ok(()) };
        let (length, is_filled) = (self.simplify(&combine(&[(&high, 1), (&low, -1)], 1)), at_most(&low, &high));
        let enter = |builder: &mut Self, at: &Expr, guard: Expr, carrier: Carrier, is_negative: bool| {
            let plane = builder.carrier(&carrier, &leg.unit, &outlet)?;
            let mut entry = entry.with(whole.at(place, at, &mut builder.folder), guard);
            entry.is_negative ^= is_negative;
            builder.add_legs(entry, others, Outlet { plane, factor: Factor::one() })
        };

        if leg.is_open {
            return enter(self, &low, Expr::truth(true), Carrier::RunningSum(whole.is_blockable), false);
        }
        if self.can_subtract {
            enter(self, &low, is_filled.clone(), Carrier::RunningSum(false), false)?;
            return enter(self, &combine(&[(&high, 1)], 1), is_filled, Carrier::RunningSum(false), true);
        }

        let longest = ranges.of(&length).high.min(ranges.registers[whole.loops[place].variable].size().max(1) as i64);
        let in_row = self.layout.outer.iter().all(|index| whole.shift(*index).is_false());
        if others.is_empty() && in_row && self.is_along(&leg.unit, self.layout.lane) {
            let relay = match length.as_integer() {
                Some(width) => Some(Relay::Sliding(width.clamp(1, self.layout.lanes() as i64) as usize)),
                None => whole
                    .at(place, &low, &mut self.folder)
                    .seen_from_target(&length)
                    .map(|it| Relay::Spans(it, longest.max(1) as usize)),
            };
            if let Some(relay) = relay {
                return enter(self, &low, is_filled, Carrier::Relay(relay), false);
            }
        }

        // Each bit of the length is a stretch of that many states, the longest first.
        let leading = self.layout.placed().into_iter().find(|index| !leg.unit[*index].is_false());
        let most =
            leading.map_or(1, |index| self.layout.sides[index].size() as i64).min(ranges.of(&length).high).max(1);
        let length = self.simplify(&Expr::call(Function::Min, vec![length, Expr::integer(most)]));
        for bit in 0..=most.ilog2() {
            let below = apply(Arithmetic::Remainder, length.clone(), Expr::integer(2 << bit));
            let is_set = self.simplify(&below.clone().compare(Comparison::GreaterOrEqual, Expr::integer(1 << bit)));
            if !is_set.is_false() {
                let at = combine(&[(&low, 1), (&length, 1), (&self.simplify(&below), -1)], 0);
                enter(self, &at, Expr::all([is_filled.clone(), is_set]), Carrier::Doubling(bit), false)?;
            }
        }
        Ok(())
    }

    /// A hub serves loops along the lane, along the last outer coordinate, or both, that begin at a fixed distance.
    fn add_hub(&mut self, entry: Entry, window: &Window, outlet: Outlet) -> Result<bool, Stop> {
        let (lane, mut keys, whole) = (self.layout.lane, window.keys.clone(), &window.entry);
        let along = |index: Option<&usize>| {
            window.legs.iter().position(|leg| index.is_some_and(|it| self.is_along(&leg.unit, *it)))
        };
        let (across, down) = (along(Some(&lane)), along(self.layout.outer.last()));
        let bounded: Vec<_> = (0..window.legs.len()).filter(|place| !window.legs[*place].is_open).collect();
        if across.iter().chain(&down).count() < window.legs.len() || window.legs.iter().any(|leg| leg.border.is_some())
        {
            return Ok(false);
        }

        if let Some([_, reached]) = &keys.product {
            if !self.takes_products || keys.class.is_some() || keys.rank.is_some() || down.is_some() {
                return Ok(false);
            }
            keys.highs = vec![reached.clone()];
        }

        // A window that ends is the difference of two that do not.
        if let Some(&place) = bounded.first().filter(|_| self.can_subtract) {
            let each = &whole.loops[place];
            let (is_filled, mut open) = (at_most(&each.low(), &each.high()), window.opened(place));
            open.entry.factor.guards.push(is_filled);
            let begins = self.add_window(entry.from, &open, entry.is_negative)?;
            open.entry.loops[place].lows = vec![combine(&[(&each.high(), 1)], 1)];
            return Ok(begins && self.add_window(entry.from, &open, !entry.is_negative)?);
        }

        let first = (0..window.legs.len())
            .rev()
            .fold(whole.clone(), |it, place| it.at(place, &whole.loops[place].low(), &mut self.folder));
        let mut place_in_hub = || {
            bounded.is_empty().then_some(())?;
            for key in keys.rank.iter_mut().chain(keys.class.iter_mut().map(|class| &mut class[0])) {
                *key = first.seen_from_target(key)?;
            }
            if let Some([left, reached]) = &mut keys.product {
                (*left, keys.rank) = (first.seen_from_target(left)?, Some(reached.clone()));
            }
            let lanes = self.layout.lanes() as i64;
            match (across, down, &mut keys.class) {
                (_, None, _) => {}
                (Some(_), ..) => keys.bound(&combine(&[(&coordinate(lane), -1)], 0), &coordinate(lane))?,
                (None, _, None) => keys.class = Some([coordinate(lane), coordinate(lane)]),
                (None, _, Some(class)) => {
                    class.iter().all(|key| self.ranges.of(key).magnitude() < (1 << 58) / lanes as u64).then_some(())?;
                    *class = class.each_ref().map(|key| combine(&[(key, lanes), (&coordinate(lane), 1)], 0));
                }
            }
            let size = |key: Option<&Expr>| key.map_or(1, |key| self.ranges.of(key).size());
            (size(keys.rank.as_ref()).saturating_mul(size(keys.class.as_ref().map(|class| &class[0]))) < 1 << 62)
                .then_some(())
        };
        if place_in_hub().is_none() {
            return Ok(false);
        }
        let plane = self.carrier(&Carrier::Relay(Relay::Hub(keys, down.is_some())), &[], &outlet)?;
        self.add_edge(Entry { transition: first, ..entry }, Some(plane)).map(|()| true)
    }

    fn is_along(&self, unit: &[Expr], index: usize) -> bool {
        unit.iter().enumerate().all(|(other, part)| part.as_integer() == Some((other == index).into()))
    }

    /// The plane of a carrier, which is added with its edges unless it is there already.
    fn carrier(&mut self, carrier: &Carrier, unit: &[Expr], outlet: &Outlet) -> Result<usize, Stop> {
        let name = (carrier.clone(), unit.to_vec(), outlet.clone());
        if let Some((_, plane)) = self.carriers.iter().find(|(known, _)| *known == name) {
            return Ok(*plane);
        }
        let (plane, sides) = (self.planes.len(), self.layout.sides.len());
        self.planes.push(Plane::default());
        self.carriers.push((name, plane));

        let add = |builder: &mut Self, times: i64, factor: Factor, into: usize| {
            let to = (0..sides).map(|it| match builder.layout.inner.contains(&it) {
                true => Expr::integer(builder.layout.sides[it].low),
                false => unit.get(it).map_or(coordinate(it), |part| combine(&[(&coordinate(it), 1), (part, times)], 0)),
            });
            let mut transition = Transition::new(to.collect(), factor);
            // No path enters where a unit does not go forward, but its range may not say so.
            let moves = Expr::any(unit.iter().map(|part| part.clone().compare(Comparison::NotEqual, Expr::integer(0))));
            transition.factor.guards.extend((times > 0).then(|| builder.folder.fold(&moves)));
            builder.add_edge(Entry { from: plane, transition, is_negative: false }, Some(into))
        };
        match carrier {
            Carrier::Doubling(bit @ 1..) => {
                let half = self.carrier(&Carrier::Doubling(bit - 1), unit, outlet)?;
                [0, 1 << (bit - 1)].into_iter().try_for_each(|times| add(self, times, Factor::one(), half))?;
                return Ok(plane);
            }
            Carrier::Doubling(_) => {}
            Carrier::Backward => self.planes[plane].runs_back = true,
            Carrier::RunningSum(is_blockable) => {
                self.planes[plane].gate = is_blockable.then(|| self.unblocked[outlet.plane].clone());
                add(self, 1, Factor::one(), plane)?;
            }
            Carrier::Relay(relay) => self.planes[plane].relay = Some(relay.clone()),
        }
        add(self, 0, outlet.factor.clone(), outlet.plane).map(|()| plane)
    }
}

impl Window {
    /// The same, with one leg going on to the border.
    fn opened(&self, place: usize) -> Self {
        let mut open = self.clone();
        open.legs[place].is_open = true;
        open.entry.loops[place].highs = vec![Expr::integer(formula::MAX_COORDINATE as i64)];
        open
    }
}
