//! Solves a network without registers: one residue a station, a band of stations at a time.

use super::binomial_sums::{BinomialSums, LANES, Points};
use super::network::{Arrivals, Network};
use super::stations::Station;
use super::transitions::Transitions;
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::host::Meter;
use crate::host::parallel;

/// So many stations gather from all earlier ones together, which gives threads and vectors enough to do.
const BAND: usize = 512;
/// Fewer pairs than this do not repay starting a thread.
const PAIRS_A_THREAD: usize = 1 << 15;

/// Solved stations of one band and one group, with what each sends.
struct Senders<'a> {
    group: usize,
    list: Vec<(&'a Station, u64)>,
    /// The same stations for the vector loop, if it can take them.
    points: Option<Points>,
}

struct Solver<'a> {
    network: &'a Network<'a>,
    binomials: Option<BinomialSums<'a>>,
    threads: usize,
    solved: Vec<Senders<'a>>,
}

pub(super) fn solve(network: &Network<'_>, threads: usize) -> Result<Arrivals, Stop> {
    let (ring, list) = (network.ring, &network.stations.list);
    let mut transitions = Transitions::new(network.problem.plan, &network.problem.rules, ring, network.budget);
    let only_state = transitions.number(&[])?;
    let _memory = network.budget.reserve(96 * list.len() as u64, "the counts at the special cells")?;
    let mut solver = Solver { network, binomials: BinomialSums::new(network), threads, solved: Vec::new() };
    let (mut arrivals, mut meter) = (Arrivals::default(), network.budget.meter());

    // A station hears first from the earlier bands, then from the earlier blocks of its band, then from its own block.
    for band in list.chunks(BAND) {
        let (open, mut amounts) = (solver.solved.len(), vec![0; band.len()]);
        solver.gather(0, band, &mut amounts)?;
        for (block, amounts) in band.chunks(LANES).zip(amounts.chunks_mut(LANES)) {
            solver.gather(open, block, amounts)?;
            let mut recent = Vec::new();
            for (station, &earlier) in block.iter().zip(&*amounts) {
                let amount = ring.modulus.add(earlier, reaching(network, &recent, station, &mut meter)?);
                if !station.kind.sends() {
                    arrivals.push(network.problem.plan, network.stations.point(station), &[], amount);
                } else if station.kind.receives() {
                    let carried =
                        network.set_move(station, &mut transitions).map(|rule| transitions.carry(rule, only_state));
                    let passed = carried.transpose()?.flatten().map_or(0, |(_, weight)| weight);
                    let beyond_free_walks = ring.modulus.subtract(passed, network.passing(station));
                    recent.push((station, ring.multiply(amount, beyond_free_walks)));
                } else {
                    recent.push((station, network.seed(station, &mut transitions)?.1));
                }
            }

            for (station, sent) in recent.into_iter().filter(|&(_, sent)| sent != 0) {
                solver.record(open, station, sent);
            }
        }
        network.budget.advance(band.len() as u64, step::ROW * band.len() as u64)?;
    }
    Ok(arrivals)
}

impl<'a> Solver<'a> {
    /// Notes what a station sends. The senders from `open` on are those of the current band.
    fn record(&mut self, open: usize, station: &'a Station, sent: u64) {
        let (group, binomials) = (station.group, self.binomials.as_ref().filter(|_| station.kind.is_point()));
        let fits = |senders: &Senders<'_>| senders.group == group && senders.points.is_some() == binomials.is_some();
        let index = self.solved[open..].iter().position(fits).map_or(self.solved.len(), |index| open + index);
        if index == self.solved.len() {
            self.solved.push(Senders { group, list: Vec::new(), points: binomials.map(|_| Points::default()) });
        }
        self.solved[index].list.push((station, sent));
        if let (Some(binomials), Some(points)) = (binomials, &mut self.solved[index].points) {
            points.insert(binomials.position(self.network.stations.outlet(station)), sent);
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
            let binomials = self.binomials.as_ref().filter(|_| kind.is_point());
            let sources = self.solved[first..].iter().filter(|senders| group == 0 || senders.group != group);
            let pairs = part.len().saturating_mul(sources.clone().map(|senders| senders.list.len()).sum());
            let threads = self.threads.min(1 + pairs / PAIRS_A_THREAD);
            let (quick, slow): (Vec<_>, Vec<_>) =
                sources.partition(|senders| binomials.is_some() && senders.points.is_some());

            let mut sums = parallel::map(threads, slow.len(), |source| {
                let mut meter = network.budget.meter();
                let each = |&index: &usize| reaching(network, &slow[source].list, &targets[index], &mut meter);
                let sums: Vec<_> = part.iter().map(each).collect::<Result<_, _>>()?;
                network.budget.check_interruption()?;
                Ok::<_, Stop>(sums)
            })?;
            if let Some(binomials) = binomials.filter(|_| !quick.is_empty()) {
                let points: Vec<_> = quick.iter().filter_map(|senders| senders.points.as_ref()).collect();
                let positions = part.iter().map(|&index| binomials.position(network.stations.inlet(&targets[index])));
                sums.push(binomials.sums(&points, &positions.collect::<Vec<_>>(), threads)?);
            }

            for (&index, sum) in sums.into_iter().flat_map(|sums| part.iter().zip(sums)) {
                amounts[index] = network.ring.modulus.add(amounts[index], sum);
            }
        }
        Ok(())
    }
}

/// The amount that free walks bring to the station from these senders.
fn reaching(
    network: &Network<'_>,
    senders: &[(&Station, u64)],
    station: &Station,
    meter: &mut Meter,
) -> Result<u64, Stop> {
    let meets = |from: &Station| station.kind.receives() && (from.group == 0 || from.group != station.group);
    let mut sum = 0;
    for &(from, sent) in senders.iter().filter(|(from, _)| meets(from)) {
        network.ring.accumulate(&mut sum, sent, network.between(from, station, meter)?.unwrap_or(0));
    }
    Ok(network.ring.reduce(sum))
}
