//! Takes the engine with the lowest estimated cost.

use crate::diagnostic::{Code, Diagnostic, Fallible, show_bytes, show_seconds};
use crate::engine::common::job::{Job, Prepare, Stop};
use crate::engine::{self, Tally, graph};
use crate::host::Budget;
use crate::plan::{Plan, Reason};

/// The first takes any plan.
const OFFERED: &[(&str, Prepare)] = &[
    ("graph", graph::prepare),
    ("sweep", engine::sweep::prepare),
    ("flood", engine::flood::prepare),
    ("contract", engine::contract::prepare),
    ("power", engine::power::prepare),
    ("frontier", engine::frontier::prepare),
    ("search", engine::search::prepare),
    ("meet", engine::meet::prepare),
    ("quadrant", engine::quadrant::prepare),
];

/// The name of every engine.
pub const ENGINES: &[&str] = &{
    let (mut names, mut index) = ([""; OFFERED.len()], 0);
    while index < names.len() {
        names[index] = OFFERED[index].0;
        index += 1;
    }
    names
};

/// The engines for `no revisits` and `no retracing`.
const AVOIDING: [&str; 2] = ["frontier", "search"];

/// About 10^13 updates.
const MAX_SECONDS: f64 = 1e4;
/// Asking the other engines would take longer than this much work.
const TRIVIAL_SECONDS: f64 = 5e-5;
/// Past this, the run first says what drives its cost.
const LONG_SECONDS: f64 = 10.0;

/// What an engine says of a plan.
pub(crate) struct Offer<'a> {
    pub engine: &'static str,
    pub job: Result<Job<'a>, String>,
}

/// Each engine's offer, or only the forced one's: the cheapest that fits the memory first, and refusals last.
pub(crate) fn offers<'a>(plan: &'a Plan, forced: Option<&str>, budget: &'a Budget) -> Fallible<Vec<Offer<'a>>> {
    gather(plan, forced, 0.0, budget)
}

fn gather<'a>(plan: &'a Plan, forced: Option<&str>, enough: f64, budget: &'a Budget) -> Fallible<Vec<Offer<'a>>> {
    let mut offers = Vec::new();
    for &(engine, prepare) in OFFERED.iter().filter(|(engine, _)| forced.is_none_or(|forced| forced == *engine)) {
        let job = match if plan.is_hopeless() { Ok(Job::without_paths()) } else { prepare(plan, budget) } {
            Ok(job) => Ok(job),
            Err(Stop::Failed(error)) if error.code == Code::Timeout || forced.is_some() => return Err(error),
            Err(Stop::Failed(error)) => Err(error.message.clone()),
            Err(Stop::Declined(reason)) => Err(reason),
        };
        let trivial = job.as_ref().is_ok_and(|job| job.seconds < enough);
        offers.push(Offer { engine, job });
        if trivial {
            break;
        }
    }
    let price =
        |offer: &Offer<'_>| offer.job.as_ref().map_or((2, 0.0), |job| (u8::from(!fits(job, budget)), job.seconds));
    offers.sort_by(|a, b| price(a).0.cmp(&price(b).0).then(price(a).1.total_cmp(&price(b).1)));
    Ok(offers)
}

fn fits(job: &Job<'_>, budget: &Budget) -> bool {
    job.bytes <= budget.memory_left() as f64 && job.seconds <= MAX_SECONDS
}

/// A tally, the engine that found it, and the rewrites which that engine asked for.
type Solved = (Tally, &'static str, Vec<Reason>);

pub(crate) fn evaluate(plan: &Plan, forced: Option<&str>, budget: &Budget) -> Fallible<Solved> {
    let (mut reasons, mut too_costly, mut fallback) = (Vec::new(), None, None);
    for Offer { engine, job } in gather(plan, forced, TRIVIAL_SECONDS, budget)? {
        let job = match job {
            Ok(job) => job,
            Err(reason) => {
                reasons.push((engine, reason));
                continue;
            }
        };
        if engine == ENGINES[0] && !fits(&job, budget) {
            // Its estimate is only an upper bound, so it may still get through.
            fallback = Some(job);
            continue;
        }
        // Far fewer states may be reached than any estimate can know, so a long run is worth a short look first.
        if (job.seconds > 1.0 || !fits(&job, budget))
            && forced.is_none()
            && engine != ENGINES[0]
            && plan.history.is_none()
            && too_costly.is_none()
            && let Some(tally) = graph::attempt(plan, (job.seconds / 50.0).clamp(0.02, 0.5), budget)?
        {
            return Ok((tally, ENGINES[0], Vec::new()));
        }
        if job.seconds > 1.0
            && forced.is_none()
            && plan.history.is_some()
            && too_costly.is_none()
            && let Some(found) = glance(plan, fits(&job, budget).then_some(engine), job.seconds / 50.0, budget)?
        {
            return Ok(found);
        }
        if !fits(&job, budget) {
            too_costly = too_costly.or(Some(refusal(engine, &job, budget)));
            continue;
        }
        if job.seconds > LONG_SECONDS && engine != ENGINES[0] {
            budget.announce(format!(
                "this will take about {}: {}{}",
                show_seconds(job.seconds),
                job.method,
                hint_at_mod(plan)
            ));
        }
        match (job.run)() {
            Ok(tally) => return Ok((tally, engine, job.rewrites)),
            // Its tables may be larger than it knew, and mostly of states that no path reaches.
            Err(Stop::Failed(error)) if error.code == Code::Memory && forced.is_none() && engine != ENGINES[0] => {
                return graph::attempt(plan, 0.5, budget)?.map(|tally| (tally, ENGINES[0], Vec::new())).ok_or(error);
            }
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Declined(reason)) => reasons.push((engine, reason)),
        }
    }
    let error = match (too_costly, fallback) {
        (Some(error), _) => error.at(
            plan.history.as_ref().map_or(plan.blocked.span, |history| history.span),
            "this rule allows no shortcut",
        ),
        (None, Some(job)) => {
            budget.announce(format!("this may take long: {}{}", job.method, hint_at_mod(plan)));
            match (job.run)() {
                Ok(tally) => return Ok((tally, ENGINES[0], Vec::new())),
                Err(Stop::Failed(error)) if error.code == Code::Work => error,
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Declined(reason)) => return Err(declined(ENGINES[0], &reason)),
            }
        }
        (None, None) => {
            return Err(reasons
                .pop()
                .map_or_else(|| declined("chosen", "there is none"), |(engine, reason)| declined(engine, &reason)));
        }
    };
    let shortcuts = reasons.iter().filter(|(engine, _)| plan.history.is_some() == AVOIDING.contains(engine));
    Err(shortcuts
        .fold(error, |error, (engine, reason)| error.help(format!("the `{engine}` engine declines because {reason}"))))
}

/// Gives the engines for self-avoiding paths, other than the `chosen` one, a short time each. A cut may have far fewer
/// states than its width suggests, and a search may find at once the one path that is asked for.
fn glance(plan: &Plan, chosen: Option<&str>, seconds: f64, budget: &Budget) -> Fallible<Option<Solved>> {
    for &(engine, prepare) in OFFERED.iter().filter(|(engine, _)| AVOIDING.contains(engine) && Some(*engine) != chosen)
    {
        let portion = budget.portion((seconds.min(0.5) * crate::host::SECOND as f64) as u64, 64 << 20);
        if let Ok(tally) = prepare(plan, &portion).and_then(|job| (job.run)()) {
            return Ok(Some((tally, engine, Vec::new())));
        }
        budget.check_time()?;
    }
    Ok(None)
}

fn declined(engine: &str, reason: &str) -> Diagnostic {
    Diagnostic::new(Code::Declined, format!("the `{engine}` engine declines because {reason}"))
        .help("leave out `--engine`, and one that can is chosen")
}

fn refusal(engine: &str, job: &Job<'_>, budget: &Budget) -> Diagnostic {
    let (code, cost) = if job.seconds > MAX_SECONDS {
        (Code::Work, format!("about {}, past the limit of 10^13 updates", show_seconds(job.seconds)))
    } else {
        (
            Code::Memory,
            format!(
                "about {}, and the memory limit leaves {}",
                show_bytes(job.bytes),
                show_bytes(budget.memory_left() as f64)
            ),
        )
    };
    Diagnostic::new(code, format!("this puzzle is too large: it would take {cost}"))
        .help(format!("the quickest way is the `{engine}` engine: {}", job.method))
        .help(if code == Code::Memory {
            "raise `--max-memory`, or make the puzzle smaller"
        } else {
            "make the puzzle smaller"
        })
}

fn hint_at_mod(plan: &Plan) -> String {
    let digits = plan.weight_bits() * std::f64::consts::LOG10_2;
    if plan.modulus.is_none() && !plan.goal.sums.is_empty() && (100.0..f64::INFINITY).contains(&digits) {
        format!("; without `mod`, the count may have {digits:.0} digits")
    } else {
        String::new()
    }
}
