//! Loop-free moves on a box.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::BARE_GRAPH;
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[
            ("sweep", 50), ("flood", 30), ("power", 10), ("costs", 13), ("counters", 10),
            ("masks", 10), ("saturate", 10), ("dominance", 7), ("totals", 4), ("TOML", 70),
            ("no rewrite", 70), ("rewrite left out", 60),
        ],
    }
    large {
        oracle: BARE_GRAPH,
        specs: 10,
        floors: &[("graph", 70), ("sweep", 70), ("contract", 30), ("exact", 50)],
    }
}

pub fn small(mut s: Sketch) -> Draft {
    let sides = s.small_sides();
    s.grid(&sides, 0);
    s.rising_offsets(35);
    let corners = s.mirror();
    s.terminals(corners, 20);
    s.say_offsets("{moves|moves|moves|moves|slide} @{clauses}");
    s.maybe(20, "{jump}");
    s.several(2, "{place}");
    s.several(2, "{rule}");
    s.maybe(8, "length {2..6}|length {0..3}..{3..7}|length {2..5}..|length ..{2..6}");
    s.question(30);
    s.finish(40)
}

/// Few registers, on sides at the edges of vector lanes and tiles.
fn large(mut s: Sketch) -> Draft {
    let plain = s.chance(50);
    let area = if plain { s.pick(&[1_100, 4_300, 17_000, 68_000]) } else { s.pick(&[600, 2_200]) };
    let sides =
        if s.chance(10) { vec![s.between(7, 17), s.between(2, 9), s.between(7, 17)] } else { s.awkward_sides(area) };
    s.grid(&sides, 0);
    s.wall_rarity = 4 * sides.iter().max().unwrap() / sides.iter().min().unwrap().pow(2) * 8 + 16;
    s.rising_offsets(35);
    let corners = s.mirror();
    s.terminals(corners, 15);
    s.say_offsets(if plain { "moves @{||||| weight {factor}| if a[next] + a > 0}" } else { "moves @{clauses}" });
    s.several(2, "{cheap_place}");
    if !plain {
        s.maybe(70, "{finite_rule}|{require|keep} {turns|bends} <= {1..40}|require path_sum(a) % {2..35} == 0");
        s.say("{cheap_question}");
    }
    s.finish(80)
}
