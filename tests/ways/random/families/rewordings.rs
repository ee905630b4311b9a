//! Roundabout ways to say a plain thing, each of which a rewrite should see through.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::Runs;
use crate::random::sketch::Sketch;

families! {
    small {
        specs: 60,
        floors: &[
            ("mandatory", 25), ("boxes", 25), ("step_tracks", 3), ("cell_tracks", 5), ("invariants", 3),
            ("fractions", 7), ("modulo", 5), ("prune", 5),
        ],
    }
    rules {
        runs: Runs::EachLeftOut,
        specs: 200,
        floors: &[
            ("guards", 10), ("walls", 5), ("prune", 10), ("cell_tracks", 5), ("readings", 3), ("wanted", 5),
            ("distances", 3), ("mandatory", 3),
        ],
    }
    machines {
        runs: Runs::EachLeftOut,
        specs: 100,
        floors: &[("automaton", 10)],
    }
    picks {
        runs: Runs::EachLeftOut,
        specs: 60,
        floors: &[("graph", 80), ("dominance", 5)],
    }
    remainders {
        runs: Runs::EachLeftOut,
        specs: 60,
        floors: &[("modulo", 30)],
    }
    values {
        runs: Runs::EachLeftOut,
        specs: 150,
        floors: &[("totals", 15), ("steps_by_cell", 3), ("backwards", 5), ("objective_cases", 2)],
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

/// A small grid with moves that never loop.
fn loop_free(s: &mut Sketch) {
    let (rows, columns) = (s.between(2, 5), s.between(2, 5));
    s.plain_grid(rows, columns);
    s.say("moves right, down{||, (1, 1)|, (0, 2), (2, 0)}{|||{clauses}}");
    s.maybe(15, "start anywhere|start {cells}|end anywhere|end {cells}");
}

/// Flags, tracks and guards that say what a `block`, a `must visit` or a plainer move would.
fn rules(mut s: Sketch) -> Draft {
    loop_free(&mut s);
    for _ in 0..s.between(1, 2) {
        let name = format!("t{}", s.statements.len());
        let rule = "track @ = {false|{rare}} then @ or {m[next] == '#'|next in spots|next == {cell}|fuel < 1|{rare}}\n\
             require {not @|not @|@|not @ and fuel >= 1}\
             |track @ = true then {@ and {allowed}|if {allowed} then @ else false}\nrequire @{| or {flag}}\
             |require path_sum(here in spots) {== 0|== len(spots)|>= len(spots)|>= 1}|require visited({cells}) == {0..2}\
             |track @ = {2..3} then @ - (next in [{chain}])\nrequire @ {==|<=} {0..1}\
             |track @ = 0 then bit_or(@, {(next == {cell}) + 2 * (next == {cell})|2 ^ index(spots, next) // 2})\nrequire @ == {1|3}\
             |{require|keep} path_{min|max}({a|b}) {>|<|==|!=|>=} {0..3}\
             |track @ = {0|-1|a} then {a|a[next]|b[next]}\n{keep a >= @|forbid a[next] < @|keep @ != b|require @ > 0}\
             |track @ = {0|col} then @ + {step[2]|step[1] - step[2]|1|(step[1] + step[2] == 2)}\n{keep|require} @ {<=|>=|==} {0..6}\
             |track @ = {stay|here} then here\nforbid {next - @ == (1, 1)|a[next] == @[1]}|keep row + col - steps {<=|!=} {2..4}\
             |require {2|3|4} * {sum} % {4|6} == 0\
             |length {{2..6}|{2..6}..|..{2..6}|{2..4}..{4..6}}\
             |require {sum} {+|-|+ 2 *} {sum} {<=|==|>} {0..8}|require {sum} // {2|3} * {2|3} == {sum}\
             |track @ = 0 then {v[next]|if a > 1 then v else @}\n{forbid @ % 2 == a[next]|require @ > 3 or sign(@) == 0}\
             |moves {right|down} weight {m[next] != '#'|if {allowed} then {factor} else 0|{factor} * (a > 0)}\
             |moves {right|down} * k for k in {1..2}..{4|40} if k {==|<=} {a|a + 1|2|b|steps}\
             |slide {right|down|(1, 1)} if step[1] + step[2] {==|<=} {a|2|b}\
             |slide {right|down|(1, 1)} if step[1] + step[2] {==|<=} {1|1|2}\nblock {cell}\
             |{keep|require} (row - col + {b|0|1}) ^ 2 {<|<=|>|>=|==|!=} {0..9}";
        s.say(&rule.replace('@', &name));
    }
    s.maybe(25, "{place}");
    s.say("||print count, exists|print {count|exists|count, exists} by {fact} over [{0..4}]|print total({fact} {<=|==} {0..4})\
           |print {counted}|minimize {costs}\nprint best, count");
    s.finish(30)
}

/// Several small registers, few of whose combinations are reached or differ.
fn machines(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(3, 4), s.between(3, 5));
    s.plain_grid(rows, columns);
    if s.chance(60) {
        s.say("moves right, down{|, (1, 1)}{|||{clauses}}");
        s.say("|print count, exists|print {counted}|print count by {finite}");
    } else {
        s.say("moves orthogonal\nforbid {step == -last|step == -last|step == last and a == 0}");
        s.say(
            "length ..{5..7}|minimize {steps|path_sum(a + 1)|path_sum(a + 1) + turns}\nprint best, count|print exists",
        );
    }
    s.several(
        4,
        "avoid {offset}, {pattern}|avoid {offset}, {pattern}|{finite_rule}|require occurrences({pattern}) <= {0..2}\
         |require {finite} + {finite} {<|!=} {2..4}|keep {flag} or {usual}",
    );
    s.finish(30)
}

/// An `if` that is a `min` or a `max`, or misses being one by a little.
fn picks(mut s: Sketch) -> Draft {
    loop_free(&mut s);
    s.say(
        "track peak = {b|0} then if {b[next] {<|<=|>|>=} peak{|| + 1| - 1| + 2}|peak - b[next] {<|<=|>|>=} {-2..2}} \
         then {b[next] else peak|peak else b[next]}\
         |track peak = 0 then if peak {<|<=|>|>=} {1..3} then {peak + 1 else {1..4}|{1..4} else peak + 1}",
    );
    s.say("print count by peak|{minimize|maximize} peak|require peak {<=|==} {0..2}");
    s.finish(0)
}

/// A polynomial track that is read through a remainder, which may or may not divide its own.
fn remainders(mut s: Sketch) -> Draft {
    loop_free(&mut s);
    s.say(
        "track code = {0|1|b} then {{10|-3|a} * code + {change}|(code * code + {toll}) % {12|30|7}|(code * 3 - b[next]) % {60|-12}\
         |if code % {2|5} == 0 then code * 2 + 1 else (code + a) % 30|if {allowed} then code * b else v[next]}",
    );
    s.say(
        "require code % {2..6} != 1|forbid (code + a) % {2..4} == 0 and step == right|print count by code % {2..6}\
           |require code * code * code % 2147483647 != 1",
    );
    s.finish(30)
}

/// Totals of polynomials, objectives that pick among sums, and the low points of running sums.
fn values(mut s: Sketch) -> Draft {
    loop_free(&mut s);
    s.say(
        "print total({{sum} ^ {2|3}|{sum} * {sum}|({sum} - {1..3}) * ({sum} + {signed})|{sum} * {term} / 2}){|, count|, total({sum})}\
         {||| by {finite}}\
         |track haul = {1|a|b} then {haul * {toll}|2 * haul + b[next]|haul * (a[next] + 1) % {7|1000000007}|haul + cost\
         |if {allowed} then haul + 1 else 0}\nprint total({haul|haul|haul * haul|haul + a}){||, count|, exists}{||\nmod 7}\
         |require {sum} {% 3 == 0|>= 2}\nprint total({sum}), total({sum} ^ 2)\
         |minimize {costs}\nprint best, total({sum} * {sum})\
         |track purse = {0|b|{1..3}} then purse + {change}\n{maximize|minimize} {path_min|path_max}(purse)\nprint {best|best, count}\
         |track purse = b then purse + {change}\ntrack low = {0|9} then min(low, purse)\n{maximize|minimize} {low|min(low, purse)}\
         |{minimize min|maximize max|minimize max}({sum}, {sum}){| + a}\nprint {best|best, count|best, path}\
         |{maximize abs({sum})|minimize if {flag} then {sum} else {{1..5}|{sum}}}\nprint best, {count|path|total({sum})}",
    );
    s.maybe(25, "{place}");
    let modular = if s.mentions("mod") { 0 } else { 30 };
    s.finish(modular)
}
