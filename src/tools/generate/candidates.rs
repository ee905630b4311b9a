//! Picks, among random inputs, one that has paths: uniform noise nearly always gives 0.

use super::{Draft, Recipe, generate};
use crate::bind::{Cases, Input};
use crate::check::model::Model;
use crate::diagnostic::{Class, Fallible};
use crate::host::{Budget, SECOND};
use crate::plan::Question;
use crate::solve::{Solver, Used};

/// How many inputs, or styles of drawing one, are tried.
const CANDIDATES: u64 = 32;
/// The size at which a style is tried before it is used for the largest input.
const TRIAL_REACH: i64 = 9;
/// No longer input, in bytes, is searched for a path.
const LONGEST_TRIED: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quality {
    /// The spec fails on it.
    Faulty,
    Pathless,
    HasPaths,
    /// It is too costly to tell, or there is no choice, so the search for a better one ends.
    Unknown,
}

/// An input whose sizes go at most `reach` beyond their least.
pub(crate) fn small_input(model: &Model, seed: u64, reach: i64, budget: &Budget) -> Fallible<Draft> {
    // An answer of 0 is a case to test too.
    let enough = if seed % 8 == 7 { Quality::Pathless } else { Quality::HasPaths };
    let seeds = (0..CANDIDATES).map(|candidate| nth_seed(seed, candidate));
    best_of(seeds.map(|seed| Recipe { reach: Some(reach), style: seed, seed }), enough, model, budget)
}

/// An input as large as the spec allows.
pub(crate) fn largest_input(model: &Model, seed: u64, budget: &Budget) -> Fallible<Draft> {
    let style = promising_style(model, seed, budget);
    let recipes = (0..CANDIDATES).map(|candidate| Recipe {
        reach: None,
        style: style.wrapping_add(candidate / 4),
        seed: nth_seed(seed, candidate),
    });
    best_of(recipes, Quality::HasPaths, model, budget)
}

/// The first input that is good `enough`, or else the best.
fn best_of(recipes: impl Iterator<Item = Recipe>, enough: Quality, model: &Model, budget: &Budget) -> Fallible<Draft> {
    let mut best = (None, Draft::default());
    for recipe in recipes {
        let draft = match generate(model, recipe, budget) {
            Err(mistake) if best.0.is_some() && mistake.code.class() != Class::Limit => break,
            draft => draft?,
        };
        let quality = Some(quality(model, &draft, budget));
        if quality > best.0 {
            best = (quality, draft);
        }
        if quality >= Some(enough) {
            break;
        }
    }
    Ok(best.1)
}

/// A style of drawing that gives paths on several inputs of a middling size.
fn promising_style(model: &Model, seed: u64, budget: &Budget) -> u64 {
    const TRIALS: u64 = 4;
    let mut best = (0, nth_seed(seed, 0));
    'styles: for style in (0..CANDIDATES).map(|candidate| nth_seed(seed, candidate)) {
        for trial in 1..=TRIALS {
            let draft =
                generate(model, Recipe { reach: Some(TRIAL_REACH), style, seed: nth_seed(style, trial) }, budget);
            match draft.map_or(Quality::Unknown, |draft| quality(model, &draft, budget)) {
                Quality::Faulty | Quality::Pathless => continue 'styles,
                Quality::HasPaths if trial > best.0 => best = (trial, style),
                Quality::HasPaths => {}
                Quality::Unknown => break 'styles,
            }
        }
        break;
    }
    best.1
}

/// The seed for one of the many things that `seed` decides.
pub(crate) fn nth_seed(seed: u64, index: u64) -> u64 {
    seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(index)
}

/// The quality of its best case, unless the spec fails on any.
fn quality(model: &Model, draft: &Draft, budget: &Budget) -> Quality {
    if draft.text.is_empty() || draft.text.len() > LONGEST_TRIED {
        return Quality::Unknown;
    }
    let budget = budget.portion(SECOND, 64 << 20);
    let mut cases = Cases::new(model, Input::of_text("input", &draft.text), true, &budget);
    let mut has_paths = || -> Fallible<bool> {
        let mut found = false;
        while let Some(puzzle) = cases.next_case(&mut Vec::new())? {
            found |= !Solver::new(&budget).tally(&puzzle, &Question::exists(), &mut Used::default())?.groups.is_empty();
        }
        Ok(found)
    };
    match has_paths() {
        Ok(true) => Quality::HasPaths,
        Ok(false) => Quality::Pathless,
        Err(limit) if limit.code.class() == Class::Limit => Quality::Unknown,
        Err(_) => Quality::Faulty,
    }
}
