//! The determinant of a square matrix of amounts.

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::diagnostic::Fallible;
use crate::engine::common::costs::elimination::RESIDUE_WORK;
use crate::host::Meter;
use crate::number::long::{self, fraction};
use crate::number::{Amount, Modulus, Ring};

/// The rows are residues if there is a modulus, and exact otherwise.
pub(super) fn determinant(rows: &[Vec<&Amount>], modulus: Option<Modulus>, meter: &mut Meter) -> Fallible<Amount> {
    if let Some(modulus) = modulus {
        let residue = |amount: &&Amount| if let Amount::Residue(residue, _) = amount { *residue } else { 0 };
        let rows = rows.iter().map(|row| row.iter().map(residue).collect()).collect();
        return Ok(Amount::Residue(of_residues(rows, Ring::new(modulus, true), meter)?, modulus));
    }

    let (mut whole_rows, mut divisor) = (Vec::new(), IBig::ONE);
    for row in rows {
        let (whole, denominator) = over_one_denominator(row, meter)?;
        whole_rows.push(whole);
        divisor = long::multiply(&divisor, &denominator, meter)?;
    }
    fraction::divide(&of_integers(whole_rows, meter)?.into(), &divisor.into(), meter).map(Amount::exact)
}

/// Clears each column by Euclid's method on whole rows, which needs no inverse, and so no prime.
fn of_residues(mut rows: Vec<Vec<u64>>, ring: Ring, meter: &mut Meter) -> Fallible<u64> {
    let modulus = ring.modulus;
    let mut product = modulus.of(1);
    for column in 0..rows.len() {
        let (above, below) = rows.split_at_mut(column + 1);
        let pivot = &mut above[column];
        for row in below {
            while row[column] != 0 {
                let times = pivot[column] / row[column];
                for (entry, other) in pivot[column..].iter_mut().zip(&row[column..]).filter(|_| times != 0) {
                    *entry = modulus.subtract(*entry, ring.multiply(times, *other));
                }
                std::mem::swap(pivot, row);
                product = modulus.subtract(0, product);
                meter.spend(RESIDUE_WORK * row.len() as u64)?;
            }
        }
        product = ring.multiply(product, pivot[column]);
    }
    Ok(product)
}

/// Bareiss's elimination, in which every entry is a minor, and so every division is exact.
fn of_integers(mut rows: Vec<Vec<IBig>>, meter: &mut Meter) -> Fallible<IBig> {
    let (mut minor, mut is_negated) = (IBig::ONE, false);
    for column in 0..rows.len() {
        let Some(found) = (column..rows.len()).find(|row| !rows[*row][column].is_zero()) else { return Ok(IBig::ZERO) };
        rows.swap(column, found);
        is_negated ^= found != column;

        let pivot = std::mem::take(&mut rows[column]);
        for row in &mut rows[column + 1..] {
            let first = std::mem::take(&mut row[column]);
            for (entry, above) in row.iter_mut().zip(&pivot).skip(column + 1) {
                let crossed = long::multiply(entry, &pivot[column], meter)? - long::multiply(&first, above, meter)?;
                *entry = long::divide(&crossed, &minor, meter)?.0;
            }
        }
        minor = pivot[column].clone();
    }
    Ok(if is_negated { -minor } else { minor })
}

/// The numerators of a row over its least common denominator, and that denominator.
fn over_one_denominator(row: &[&Amount], meter: &mut Meter) -> Fallible<(Vec<IBig>, IBig)> {
    let (numbers, mut common) = (row.iter().map(|amount| amount.to_fraction()).collect::<Vec<_>>(), RBig::ONE);
    for number in &numbers {
        let missing = fraction::multiply(number, &common, meter)?.into_parts().1;
        common = fraction::multiply(&common, &missing.into(), meter)?;
    }
    let whole = numbers.iter().map(|number| Ok(fraction::multiply(number, &common, meter)?.into_parts().0));
    Ok((whole.collect::<Fallible<_>>()?, common.into_parts().0))
}
