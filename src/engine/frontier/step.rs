//! Lists all the ways in which a path can use one site, and applies each to a cut.

use super::counting::Counting;
use super::cut::{Cut, ENDED, FREE, FULL, Joining, STARTED, Slot, TIP};
use super::schedule::SlotSchedule;
use super::sites::{Effect, Flow, SiteGraph};
use crate::engine::common::costs::{frontier as cost, work};

/// The most neighbours that a cell of a trail may have.
pub(super) const MAX_TRAIL_DEGREE: usize = 8;
/// The most links of one site, for a path and for a trail, which keeps the list of its choices small.
pub(super) const MAX_LINKS: [usize; 2] = [256, 2 * MAX_TRAIL_DEGREE];

/// Moves the cut past one site.
pub(super) struct Step<'a> {
    graph: &'a SiteGraph,
    /// The slots that leave the cut with this step.
    closing: Vec<Slot>,
    /// The choices, by which of the closing slots hold the end of a piece. For a path, the last are for a full slot.
    choices: Vec<Vec<Choice>>,
    watched: Vec<Watch>,
    /// The flags that no later site can raise.
    required: u8,
}

/// A cut that follows the one with the number `source`.
pub(super) struct Successor<'a> {
    pub cut: Cut,
    pub source: usize,
    pub effect: &'a Effect,
}

/// One way to use the site: the first `count` of the `joins`, and the flags that it raises.
#[derive(Clone, Copy)]
struct Choice {
    joins: [(Slot, Slot); MAX_TRAIL_DEGREE / 2 + 1],
    count: usize,
    flags: u8,
    effect: Effect,
}

/// A later site that has fewer than two neighbours left.
struct Watch {
    slot: Slot,
    neighbours: u8,
    /// The flags that it could raise.
    tips: u8,
    mandatory: bool,
    /// Whether standing on it adds nothing and raises no flag.
    plain: bool,
}

/// One side of a passage through the site: a move, or a tip of the path.
#[derive(Clone, Copy)]
struct Port {
    slot: Slot,
    flow: Flow,
    flags: u8,
    effect: Effect,
}

impl Choice {
    const NOTHING: Self = Self { joins: [(0, 0); _], count: 0, flags: 0, effect: Effect::NONE };

    fn joining(mut self, from: Slot, to: Slot) -> Self {
        self.joins[self.count] = (from, to);
        self.count += 1;
        self
    }

    fn with(mut self, flags: u8, effect: Effect, counting: &Counting) -> Self {
        self.flags |= flags;
        self.effect = counting.both(self.effect, effect);
        self
    }
}

impl Port {
    /// The two in the order of travel, if a path can come by one and go by the other.
    fn passage(self, other: Self) -> Option<(Self, Self)> {
        match (self.flow, other.flow) {
            _ if self.slot == other.slot => None,
            (Flow::In, Flow::In) | (Flow::Out, Flow::Out) => None,
            (Flow::Out, _) | (_, Flow::In) => Some((other, self)),
            _ => Some((self, other)),
        }
    }
}

impl<'a> Step<'a> {
    pub fn new(graph: &'a SiteGraph, schedule: &SlotSchedule, counting: &Counting, site: usize) -> Self {
        let mut closing: Vec<Slot> =
            graph.items_at(site).filter(|(_, closes)| *closes).map(|(item, _)| schedule.slots[item]).collect();
        closing.dedup();
        let [last_start, last_end] = graph.last_tips;
        let required = if site >= last_start { STARTED } else { 0 } | if site >= last_end { ENDED } else { 0 };
        let mut step = Self { graph, closing, choices: Vec::new(), watched: Vec::new(), required };

        let mut ports: Vec<Port> = (graph.links[site].iter().filter(|link| link.site > site))
            .map(|link| {
                let slot = schedule.slots[if graph.trail { link.edge } else { link.site }];
                Port { slot, flow: link.flow, flags: 0, effect: counting.of(link.effect) }
            })
            .collect();
        let here = &graph.sites[site];
        let tip =
            |effect: Option<Effect>, flow, flags| Some(Port { slot: TIP, flow, flags, effect: counting.of(effect?) });
        if !graph.joining.tour {
            ports.extend(tip(here.start, Flow::In, STARTED));
            ports.extend(tip(here.end, Flow::Out, ENDED).filter(|_| !graph.interchangeable));
        }
        if graph.trail {
            step.choices = vec![Vec::new(); 1 << step.closing.len()];
            let closing =
                step.closing.iter().map(|&slot| Port { slot, flow: Flow::Either, flags: 0, effect: Effect::NONE });
            let ports: Vec<Port> = closing.chain(ports).collect();
            step.pair_up(&ports, Choice::NOTHING, counting.of(here.passing), counting);
        } else {
            step.pass_once(&ports, site, counting);
            step.watch(schedule, site);
        }

        let still = here
            .still
            .map(|still| Choice::NOTHING.joining(TIP, TIP).with(STARTED | ENDED, counting.of(still), counting));
        step.choices[0].extend(still);
        step
    }

    /// The choices of a path, which stands on the site once or never.
    fn pass_once(&mut self, ports: &[Port], site: usize, counting: &Counting) {
        let (slot, here) = (self.closing[0], &self.graph.sites[site]);
        let add = |choice: Choice, port: Port| {
            let (from, to) = if port.flow == Flow::In { (port.slot, slot) } else { (slot, port.slot) };
            choice.joining(from, to).with(port.flags, port.effect, counting)
        };
        let one_more = ports.iter().map(|&port| add(Choice::NOTHING, port)).collect();
        let pairs = ports.iter().enumerate().flat_map(|(at, a)| ports[..at].iter().filter_map(|b| a.passage(*b)));
        let two_more = pairs.map(|(a, b)| add(add(Choice::NOTHING, a), b)).collect();
        self.choices = vec![two_more, one_more, vec![Choice::NOTHING]];

        // A tour may also start on this site, and then ends on it.
        let root = here.start.zip(here.end).filter(|_| self.graph.joining.tour);
        for choices in &mut self.choices {
            let root = root.map(|(start, end)| counting.both(counting.of(start), counting.of(end)));
            let rooted: Vec<_> =
                choices.iter().filter_map(|choice| Some(choice.with(STARTED | ENDED, root?, counting))).collect();
            for choice in choices.iter_mut().filter(|choice| choice.flags == 0) {
                *choice = choice.with(0, counting.of(here.passing), counting);
            }
            choices.extend(rooted);
        }

        if !here.mandatory {
            self.choices[0].push(Choice::NOTHING);
        }
    }

    /// The choices of a trail: every way to pair some of the ports.
    fn pair_up(&mut self, ports: &[Port], choice: Choice, passing: Effect, counting: &Counting) {
        let Some((&first, others)) = ports.split_first() else {
            let used = |slot: &Slot| choice.joins[..choice.count].iter().any(|(from, to)| from == slot || to == slot);
            let pattern = self.closing.iter().rev().fold(0, |pattern, slot| pattern << 1 | usize::from(used(slot)));
            return self.choices[pattern].push(choice);
        };

        self.pair_up(others, choice, passing, counting);
        for &second in others {
            let Some((a, b)) = first.passage(second) else { continue };
            let clash = |port: &Port| [a, b].iter().any(|used| (used.slot, used.flags) == (port.slot, port.flags));
            let left: Vec<Port> = others.iter().copied().filter(|port| !clash(port)).collect();

            let passing_now = if a.flags | b.flags == 0 { passing } else { Effect::NONE };
            let joined = choice.with(a.flags, a.effect, counting).with(b.flags, b.effect, counting).with(
                0,
                passing_now,
                counting,
            );
            self.pair_up(&left, joined.joining(a.slot, b.slot), passing, counting);
            // Two edges that are already in use know their directions, and the join refuses the wrong order.
            if self.graph.joining.directed && (a.flow, b.flow) == (Flow::Either, Flow::Either) {
                self.pair_up(&left, joined.joining(b.slot, a.slot), passing, counting);
            }
        }
    }

    /// Notes the later sites that this step leaves with too few neighbours to be passed through.
    fn watch(&mut self, schedule: &SlotSchedule, site: usize) {
        for later in self.graph.neighbours(site).filter(|later| *later > site) {
            let neighbours = self.graph.neighbours(later).filter(|other| *other > site).take(2).count() as u8;
            let there = &self.graph.sites[later];
            let tips = if self.graph.joining.tour { 0 } else { there.tips() };
            if neighbours < 2 {
                let mandatory = there.mandatory && there.still.is_none();
                let plain = there.passing == Effect::NONE && there.tips() == 0;
                self.watched.push(Watch { slot: schedule.slots[later], neighbours, tips, mandatory, plain });
            }
        }
    }

    /// The work of following one cut through this step, and looking up what comes of it.
    pub fn work(&self) -> u64 {
        let choices = self.choices.iter().map(Vec::len).sum::<usize>().div_ceil(self.choices.len());
        work(cost::CHOICE) * choices.max(1) as u64
    }

    /// Appends what can follow `cut`, which has the number `source`.
    ///
    /// A cut is written a byte at a time and hashed a word at a time, which stalls the processor if one follows the
    /// other closely. So callers gather many successors before they look at any.
    #[inline]
    pub fn follow<'s>(&'s self, cut: &Cut, source: usize, successors: &mut Vec<Successor<'s>>) {
        let pattern = self.closing.iter().rev().fold(0, |pattern, &slot| {
            let value = cut.get(slot);
            pattern << 1 | (usize::from(value != FREE) + usize::from(value == FULL))
        });

        for choice in &self.choices[pattern] {
            let second_tip = self.graph.interchangeable && cut.flags() & choice.flags != 0;
            let flags = if second_tip { ENDED } else { choice.flags };
            if cut.flags() & flags != 0 || (cut.flags() | flags) & self.required != self.required {
                continue;
            }
            let next = &mut successors.push_mut(Successor { cut: *cut, source, effect: &choice.effect }).cut;
            next.raise(flags);
            if self.apply(next, choice, self.graph.joining).is_none() {
                successors.pop();
            }
        }
    }

    /// Makes the choice, or gives `None` if the cut that results can be part of no path.
    #[inline]
    fn apply(&self, cut: &mut Cut, choice: &Choice, joining: Joining) -> Option<()> {
        for &(from, to) in &choice.joins[..choice.count] {
            cut.join(from, to, joining)?;
        }
        self.closing.iter().for_each(|&slot| cut.set(slot, FREE));

        for watch in &self.watched {
            let room = watch.neighbours + u8::from(watch.tips & !cut.flags() != 0);
            match cut.get(watch.slot) {
                FREE if room < 2 && watch.mandatory => return None,
                // A cell that can no longer be used is as good as a full one.
                FREE if room < 2 && watch.plain => cut.set(watch.slot, FULL),
                FREE | FULL => {}
                _ if room == 0 => return None,
                _ => {}
            }
        }

        cut.sums += choice.effect.sums;
        (!cut.has_stray_piece() && self.graph.packing.allows(cut.sums, cut.flags() & STARTED != 0)).then_some(())
    }
}
