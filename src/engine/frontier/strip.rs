//! Crosses a run of alike columns by a power of one column's transfer matrix.

use super::counting::Counting;
use super::cut::Cut;
use super::network::Repeat;
use super::numbering::Numbering;
use super::step::Successor;
use super::sweep::{HELD, Meter, Sweep};
use super::table::{Row, Table};
use crate::engine::common::job::Stop;
use crate::engine::common::matrix::Matrix;

type Entry = (u32, u32, u64);

/// The table after the columns that were left out, with its slots named as before them. No slot may be resting.
pub(super) fn repeat(sweep: &Sweep<'_>, table: &Table, repeat: &Repeat) -> Result<Table, Stop> {
    let mut meter = Meter::new(sweep.budget);
    let mut cuts = Numbering::default();
    table.entries().for_each(|(row, _)| _ = cuts.number(&row.cut));
    let entries = transfer(sweep, repeat, &mut cuts, &mut meter)?;
    let mut counts: Vec<u64> = table.entries().map(|(_, limbs)| limbs[0]).collect();
    counts.resize(cuts.len(), 0);
    let counts = match &sweep.counting {
        Counting::Residues(ring, _) => {
            Matrix::new(cuts.len(), entries, ring.modulus, sweep.budget).power(counts, repeat.times, sweep.budget)?
        }
        Counting::Reach => reached(&entries, counts, repeat.times, &mut meter)?,
        Counting::Counts => return Err(Stop::declined("the exact count has too many digits")),
    };
    let rows = cuts.cuts.into_iter().map(|cut| Row { cut, costs: 0 }).collect();
    let memory = sweep.budget.reserve((counts.len() * (size_of::<Row>() + 9)) as u64, HELD)?;
    Ok(Table::of_rows(rows, counts, memory))
}

/// The matrix of one column, between `cuts` and all that they lead to.
fn transfer(sweep: &Sweep<'_>, repeat: &Repeat, cuts: &mut Numbering, meter: &mut Meter) -> Result<Vec<Entry>, Stop> {
    let steps: Vec<_> = repeat.sites.clone().map(|site| sweep.step(site)).collect();
    let (before, after) = (sweep.layout.along_cut(repeat.sites.start), sweep.layout.along_cut(repeat.sites.end));
    let (mut entries, mut successors) = (Vec::new(), Vec::new());
    let mut from = 0;
    while from < cuts.len() {
        let (mut partial, mut amounts): (Vec<Cut>, _) = (vec![cuts.cuts[from]], vec![1]);
        for step in &steps {
            let (mut next, mut next_amounts) = (Numbering::with_capacity(2 * partial.len()), Vec::new());
            partial.iter().enumerate().for_each(|(source, cut)| step.follow(cut, source, &mut successors));
            for Successor { cut, source, effect } in successors.drain(..) {
                let (number, new) = next.number(&cut);
                next_amounts.extend(new.then_some(0));
                next_amounts[number] = match &sweep.counting {
                    Counting::Residues(ring, _) => {
                        ring.modulus.add(next_amounts[number], ring.multiply(amounts[source], effect.weight))
                    }
                    _ => 1,
                };
            }
            (partial, amounts) = (next.cuts, next_amounts);
        }
        for (cut, amount) in partial.iter().zip(amounts) {
            entries.push((from as u32, cuts.number(&cut.renamed(&after, &before)).0 as u32, amount));
        }
        let bytes = cuts.len() * 3 * Numbering::BYTES + entries.capacity() * size_of::<Entry>();
        meter.note(partial.len() * steps.len() + 1, cuts.len(), bytes)?;
        from += 1;
    }
    Ok(entries)
}

/// The states that are reached after `times` steps. The sets soon repeat, which Brent's method finds.
fn reached(entries: &[Entry], mut now: Vec<u64>, mut times: u64, meter: &mut Meter) -> Result<Vec<u64>, Stop> {
    let (mut marked, mut since, mut patience) = (now.clone(), 0, 1);
    while times > 0 {
        let mut next = vec![0; now.len()];
        entries.iter().for_each(|&(from, to, _)| next[to as usize] |= now[from as usize]);
        (now, times, since) = (next, times - 1, since + 1);
        if now == marked {
            times %= since;
        } else if since == patience {
            (marked, since, patience) = (now.clone(), 0, 2 * patience);
        }
        meter.note(entries.len() + 1, now.len(), size_of_val(entries) + 3 * 8 * now.len())?;
    }
    Ok(now)
}
