//! Roundabout ways to say a plain thing, each of which a rewrite should see through.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::sketch::Sketch;

families! {
    small {
        specs: 60,
        floors: &[
            ("mandatory", 25), ("boxes", 25), ("step_tracks", 8), ("steps_by_cell", 5), ("invariants", 10),
            ("fractions", 7), ("modulo", 5), ("prune", 5),
        ],
    }
}

fn small(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(3, 5), s.between(3, 5));
    s.plain_grid(rows, columns);
    s.say("moves right, down{||, (1, 1)}{||| weight {2|1 / 2|2 / 3}}");
    s.say(
        "require visited({cell}) == 1|require visited((2, 2), (3, {2..3})) == 2|must visit spots\
         |track clock = {0..3} then clock + {1..2}\nkeep clock != {4..9} or {usual}\
         |track twin = (0, 0) then twin + step\nkeep twin[1] != twin[2] + {1..2} or {usual}\
         |require {turns|path_sum(a)} <= {2..9}|require path_sum(a) % {2..4} == 0",
    );
    s.maybe(30, "{place}");
    s.maybe(30, "print count, exists|print total({sum})");
    s.finish(30)
}
