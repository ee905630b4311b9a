//! Solves a network without registers: one residue a station, a band of stations at a time.

use super::effects::Effects;
use super::network::{Arrivals, Network};
use super::plane::{LANES, Plane, Points};
use super::stations::Station;
use crate::engine::common::job::Stop;
use crate::host::parallel;

const BAND: usize = 512;
/// Fewer pairs than this do not repay starting a thread.
const PAIRS_A_THREAD: usize = 1 << 15;

/// Solved stations of one band and one group, with what each sends.
struct Senders<'a> {
    group: usize,
    list: Vec<(&'a Station, u64)>,
    /// The same, if they are points of the plane.
    points: Option<Points>,
}

struct Solver<'a> {
    network: &'a Network<'a>,
    plane: Option<Plane<'a>>,
    threads: usize,
    solved: Vec<Senders<'a>>,
}

pub(super) fn solve(network: &Network<'_>, threads: usize) -> Result<Arrivals, Stop> {
    let (ring, list) = (network.ring, &network.stations.list);
    let mut effects = Effects::new(network.course.plan, &network.course.rules, ring, network.budget);
    let only_state = effects.number(&[])?;
    let _memory = network.budget.reserve(96 * list.len() as u64, "the counts at the special cells")?;
    let mut solver = Solver { network, plane: Plane::new(network), threads, solved: Vec::new() };
    let mut arrivals = Arrivals::default();
    for band in list.chunks(BAND) {
        let (open, mut amounts) = (solver.solved.len(), vec![0; band.len()]);
        solver.gather(0, band, &mut amounts)?;
        for (block, amounts) in band.chunks(LANES).zip(amounts.chunks_mut(LANES)) {
            solver.gather(open, block, amounts)?;
            let mut recent = Vec::new();
            for (station, &earlier) in block.iter().zip(&*amounts) {
                let amount = ring.modulus.add(earlier, reaching(network, &recent, station)?);
                if !station.kind.sends() {
                    arrivals.push(network.course.plan, network.stations.point(station), &[], amount);
                } else if station.kind.receives() {
                    let carried = network.aim(station, &mut effects).map(|rule| effects.carry(rule, only_state));
                    let passed = carried.transpose()?.flatten().map_or(0, |(_, weight)| weight);
                    recent.push((
                        station,
                        ring.multiply(amount, ring.modulus.subtract(passed, network.passing(station))),
                    ));
                } else {
                    recent.push((station, network.seed(station, &mut effects)?.1));
                }
            }
            recent
                .into_iter()
                .filter(|&(_, sent)| sent != 0)
                .for_each(|(station, sent)| solver.record(open, station, sent));
        }
        network.budget.advance(band.len() as u64, crate::host::UNMEASURED)?;
    }
    Ok(arrivals)
}

impl<'a> Solver<'a> {
    fn record(&mut self, open: usize, station: &'a Station, sent: u64) {
        let (group, plane) = (station.group, self.plane.as_ref().filter(|_| station.kind.is_point()));
        let fits = |senders: &Senders<'_>| senders.group == group && senders.points.is_some() == plane.is_some();
        let index = self.solved[open..].iter().position(fits).map_or(self.solved.len(), |index| open + index);
        if index == self.solved.len() {
            self.solved.push(Senders { group, list: Vec::new(), points: plane.map(|_| Points::default()) });
        }
        self.solved[index].list.push((station, sent));
        if let (Some(plane), Some(points)) = (plane, &mut self.solved[index].points) {
            points.insert(plane.position(self.network.stations.outlet(station)), sent);
        }
    }

    /// Adds what the senders from the `first` on send to each target.
    fn gather(&self, first: usize, targets: &[Station], amounts: &mut [u64]) -> Result<(), Stop> {
        let network = self.network;
        let mut order: Vec<_> = (0..targets.len()).filter(|&index| targets[index].kind.receives()).collect();
        order.sort_unstable_by_key(|&index| {
            (targets[index].group, targets[index].kind.is_point(), network.stations.inlet(&targets[index]).get(2))
        });
        let alike = |&a: &usize, &b: &usize| {
            targets[a].group == targets[b].group && targets[a].kind.is_point() == targets[b].kind.is_point()
        };
        for part in order.chunk_by(alike) {
            let Station { group, kind, .. } = targets[part[0]];
            let plane = self.plane.as_ref().filter(|_| kind.is_point());
            let sources = self.solved[first..].iter().filter(|senders| group == 0 || senders.group != group);
            let pairs = part.len() * sources.clone().map(|senders| senders.list.len()).sum::<usize>();
            let threads = self.threads.min(1 + pairs / PAIRS_A_THREAD);
            let (quick, slow): (Vec<_>, Vec<_>) =
                sources.partition(|senders| plane.is_some() && senders.points.is_some());
            let mut sums = parallel::map(threads, slow.len(), |source| {
                let each = |&index: &usize| {
                    network.budget.check_time()?;
                    reaching(network, &slow[source].list, &targets[index])
                };
                part.iter().map(each).collect()
            })?;
            if let Some(plane) = plane.filter(|_| !quick.is_empty()) {
                let points: Vec<_> = quick.iter().filter_map(|senders| senders.points.as_ref()).collect();
                let positions = part.iter().map(|&index| plane.position(network.stations.inlet(&targets[index])));
                sums.push(plane.sums(&points, &positions.collect::<Vec<_>>(), threads)?);
            }
            for (&index, sum) in sums.into_iter().flat_map(|sums| part.iter().zip(sums)) {
                amounts[index] = network.ring.modulus.add(amounts[index], sum);
            }
        }
        Ok(())
    }
}

fn reaching(network: &Network<'_>, senders: &[(&Station, u64)], station: &Station) -> Result<u64, Stop> {
    let meets = |from: &Station| station.kind.receives() && (from.group == 0 || from.group != station.group);
    let mut sum = 0;
    for &(from, sent) in senders.iter().filter(|(from, _)| meets(from)) {
        network.ring.accumulate(&mut sum, sent, network.between(from, station)?.unwrap_or(0));
    }
    Ok(network.ring.reduce(sum))
}
