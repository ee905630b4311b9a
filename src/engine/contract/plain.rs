//! Solves a network without registers: one residue a station, a band of stations at a time.

use super::effects::Effects;
use super::network::{Arrivals, Network};
use super::plane::{Plane, Points};
use super::stations::Station;
use crate::engine::job::Stop;
use crate::engine::parallel;

const BAND: usize = 512;
/// Fewer pairs than this do not repay starting a thread.
const PAIRS_A_THREAD: usize = 1 << 15;

/// Solved stations of one group, with what each sends.
#[derive(Default)]
struct Senders<'a> {
    group: usize,
    list: Vec<(&'a Station, u64)>,
    /// The same, if they are all points of the plane.
    points: Option<Points>,
}

pub(super) fn solve(network: &Network<'_>, threads: usize) -> Result<Arrivals, Stop> {
    let (ring, list, plane) = (network.ring, &network.stations.list, Plane::new(network));
    let mut effects = Effects::new(network.course.plan, &network.course.rules, ring, network.budget);
    let only_state = effects.number(&[])?;
    let _memory = network.budget.reserve(128 * list.len() as u64, "the counts at the special cells")?;
    let (mut arrivals, mut solved) = (Arrivals::default(), Vec::<Senders<'_>>::new());
    for band in list.chunks(BAND) {
        let earlier = gather(network, plane.as_ref(), &solved, band, threads)?;
        let open = solved.len();
        for (station, mut amount) in band.iter().zip(earlier) {
            for senders in &solved[open..] {
                amount = ring.modulus.add(amount, senders.reaching(network, plane.as_ref(), station)?);
            }
            if !station.kind.sends() {
                network.finish(station, &[], amount, &mut arrivals);
                continue;
            }
            let sent = if station.kind.receives() {
                let carried =
                    network.aim(station, &mut effects).map(|rule| effects.carry(rule, only_state)).transpose()?;
                let passed = carried.flatten().map_or(0, |(_, weight)| weight);
                ring.multiply(amount, ring.modulus.subtract(passed, network.passing(station)))
            } else {
                network.seed(station, &mut effects)?.1
            };
            let on_plane = plane.as_ref().filter(|_| station.kind.is_point());
            let fits = |senders: &Senders<'_>| {
                senders.group == station.group && senders.points.is_some() == on_plane.is_some()
            };
            let index = solved[open..].iter().position(fits).map_or(solved.len(), |index| open + index);
            if index == solved.len() {
                solved.push(Senders {
                    group: station.group,
                    list: Vec::new(),
                    points: on_plane.map(|_| Points::default()),
                });
            }
            let senders = &mut solved[index];
            if sent != 0 {
                senders.list.push((station, sent));
                if let (Some(plane), Some(points)) = (on_plane, &mut senders.points) {
                    points.insert(plane.position(network.stations.outlet(station)), sent);
                }
            }
        }
        network.budget.advance(band.len() as u64)?;
    }
    Ok(arrivals)
}

/// What the earlier bands send to each station of this one.
fn gather(
    network: &Network<'_>,
    plane: Option<&Plane<'_>>,
    solved: &[Senders<'_>],
    band: &[Station],
    threads: usize,
) -> Result<Vec<u64>, Stop> {
    let meets = |senders: &&Senders<'_>| band.iter().any(|station| senders.can_reach(station));
    let sources: Vec<_> = solved.iter().filter(meets).collect();
    let mut order: Vec<_> = (0..band.len()).collect();
    // Neighbours in this order read nearly the same parts of the tables.
    order.sort_unstable_by_key(|&index| network.stations.inlet(&band[index]).get(2));
    let pairs = band.len() * sources.iter().map(|senders| senders.list.len()).sum::<usize>();
    let parts = parallel::map(threads.min(1 + pairs / PAIRS_A_THREAD), sources.len(), |source| {
        network.budget.check_time()?;
        order.iter().map(|&index| sources[source].reaching(network, plane, &band[index])).collect::<Result<Vec<_>, _>>()
    })?;
    let mut sums = vec![0; band.len()];
    for (&index, amount) in parts.into_iter().flat_map(|part| order.iter().zip(part)) {
        sums[index] = network.ring.modulus.add(sums[index], amount);
    }
    Ok(sums)
}

impl Senders<'_> {
    fn can_reach(&self, station: &Station) -> bool {
        station.kind.receives() && (self.group == 0 || self.group != station.group)
    }

    fn reaching(&self, network: &Network<'_>, plane: Option<&Plane<'_>>, station: &Station) -> Result<u64, Stop> {
        if !self.can_reach(station) {
            return Ok(0);
        }
        if let (Some(plane), Some(points), true) = (plane, &self.points, station.kind.is_point()) {
            return Ok(plane.sum(points, plane.position(network.stations.inlet(station))));
        }
        let mut sum = 0;
        for &(from, sent) in &self.list {
            network.ring.accumulate(&mut sum, sent, network.between(from, station)?.unwrap_or(0));
        }
        network.budget.check_time()?;
        Ok(network.ring.reduce(sum))
    }
}
