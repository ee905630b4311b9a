//! Functions, decimal numbers, and the built-ins on numbers and lists.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::sketch::Sketch;

families! {
    small {
        specs: 50,
        floors: &[("sweep", 40), ("`gap`", 10), ("`shifted`", 4), ("`binomial`", 4), ("TOML", 60)],
    }
}

fn small(mut s: Sketch) -> Draft {
    s.bounded_walk();
    for _ in 0..s.between(1, 2) {
        s.say(
            "{keep|require} {call} != {1..4}|forbid gap({call}, {toll}) == {1..3}|print count by {call}|print total({call})\
             |require path_sum(gap(a, {1..2}) * 0.5) {<|>=} {1.25|2.5|3}|print total(twice({sum}) * 0.25), twice(count)\
             |moves {offset} weight {{call}|0.5|0.125 * a}|print count + binomial({20..70}, {0..30}), count * factorial({0..30})",
        );
    }
    s.maybe(20, "{minimize|maximize} gap({sum}, {call})\nprint best");
    s.finish(0)
}
