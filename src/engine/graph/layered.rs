//! Walks a plan that has an order layer by layer, and foresees from the layers so far what the rest will take.

use crate::diagnostic::{Code, Diagnostic, Fallible, show_seconds};
use crate::engine::common::census;
use crate::engine::common::costs::{chooser, graph as cost, work};
use crate::engine::common::layers::Layers;
use crate::engine::common::state_graph::witnesses;
use crate::engine::common::trend::Trend;
use crate::engine::{Collector, Tally};
use crate::host::{Budget, Forecast};
use crate::plan::Plan;

/// The seconds of work at which the walk first looks ahead. It does so again each time they double.
const FIRST_LOOK: f64 = 0.004;
/// With its rules and its tables, the work up to the next look is at most so many times the seconds so far.
const NEXT_LOOK: f64 = 4.0;
/// Until then, a forecast is too rough for a refusal or a warning.
const SETTLED: f64 = 0.2;
/// A walk is refused for its digits only if they take this many times the longest run, since layers may narrow.
const DIGITS_MARGIN: f64 = 10.0;
/// The digits grow with the layers if their work has grown as at least this power of the progress.
const GROWING_DIGITS: f64 = 1.5;
/// From a layer of so many states on, it is worth asking whether later ones could fit the memory.
const CENSUS_FROM: usize = 1 << 16;

pub(super) fn by_layers(plan: &Plan, budget: &Budget) -> Fallible<Tally> {
    let mut layers = Layers::new(plan, budget);
    let mut collector = Collector::new(plan, plan.modulus, budget);
    budget.begin("following the states", 0);
    layers.start(&mut collector)?;

    let first = layers.waiting.keys().next().copied().unwrap_or(0);
    let mut outlook = Outlook::new(plan, first, budget);
    while let Some((&level, _)) = layers.waiting.first_key_value() {
        if seconds_so_far(&layers) >= outlook.due {
            outlook.look(level, &layers)?;
        }
        layers.walk_below(level + 1, &mut collector, Collector::add_if_accepted)?;
    }
    Ok(collector.finish())
}

fn seconds_so_far(layers: &Layers<'_>) -> f64 {
    (layers.states + layers.updates) as f64 * cost::MOVE + layers.words as f64 * cost::WORD
}

struct Outlook<'a> {
    plan: &'a Plan,
    budget: &'a Budget,
    first_level: i128,
    memory_at_first: u64,
    /// The seconds of work at which the next look is due.
    due: f64,
    has_counted: bool,
    seconds: Trend,
    words: Trend,
    bytes: Trend,
}

impl<'a> Outlook<'a> {
    fn new(plan: &'a Plan, first_level: i128, budget: &'a Budget) -> Self {
        let [seconds, words, bytes] = [(); 3].map(|()| Trend::default());
        let memory_at_first = budget.memory_left();
        Self { plan, budget, first_level, memory_at_first, due: FIRST_LOOK, has_counted: false, seconds, words, bytes }
    }

    /// Fails if the rest is shown to be too large, and warns if it looks so.
    #[cold]
    fn look(&mut self, level: i128, layers: &Layers<'_>) -> Fallible<()> {
        let (plan, budget, so_far) = (self.plan, self.budget, seconds_so_far(layers));
        self.due = 2.0 * so_far;
        let Some((last, (_, layer))) = plan.last_levels().zip(layers.waiting.first_key_value()) else { return Ok(()) };
        if layer.states.len() >= CENSUS_FROM && !std::mem::replace(&mut self.has_counted, true) {
            census::refuse_if_too_many(plan, None, budget)?;
        }

        let [soonest, share] =
            last.map(|last| (level - self.first_level) as f64 / (last - self.first_level).max(1) as f64);
        self.seconds.note(share, so_far);
        self.words.note(share, layers.words as f64);
        self.bytes.note(share, self.memory_at_first.saturating_sub(budget.memory_left()) as f64);

        // Layers that widen from one corner narrow again towards the other.
        let widest_at = if plan.ends.single().is_some() && share < 0.5 { 0.5 } else { 1.0 };
        let Some((seconds, bytes)) = self.seconds.at(widest_at).zip(self.bytes.at(widest_at)) else { return Ok(()) };
        let seconds = seconds / widest_at;
        budget.foresee(Forecast { seconds, bytes });
        if seconds <= chooser::LEAST_TO_WARN && bytes <= self.memory_at_first as f64 {
            budget.put_off_warning(work(NEXT_LOOK * so_far));
        }
        if so_far < SETTLED {
            return Ok(());
        }

        // A rule may end every path long before the farthest end.
        let sure_share = if plan.has_free_moves() { share } else { soonest };
        let for_digits = layers.words as f64 * cost::WORD / (sure_share * sure_share);
        if self.words.power.is_some_and(|power| power >= GROWING_DIGITS)
            && for_digits > DIGITS_MARGIN * chooser::LONGEST_RUN
        {
            let message = format!("this puzzle is too large: it would take {} or more", show_seconds(for_digits));
            return Err(Diagnostic::new(Code::Work, message));
        }

        if seconds > chooser::LEAST_TO_WARN && so_far > 4.0 * SETTLED {
            let message = format!("at the present rate, this will take about {}", show_seconds(seconds));
            let warning = Diagnostic::new(Code::LongRun, message);
            budget.warn(match 2.0 * layers.words as f64 * cost::WORD > so_far {
                true => warning.help("the digits of the exact count drive the cost: add a line such as `mod 10^9 + 7`"),
                false => witnesses::at_widest_part(warning, plan, &layer.states),
            });
        }
        Ok(())
    }
}
