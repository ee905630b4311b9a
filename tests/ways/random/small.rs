//! Families of specs small enough to enumerate, each aimed at some engines and rewrites.

use super::draft::Draft;
use super::sketch::Sketch;
use crate::enumeration::HORIZON;

const JUMPS: &str = "moves {offset} * a if a > 0|moves {offset} * k for k in 1..{2|3|a|a + 1}{clauses}\
    |moves {offset} * k + {offset} * j for k in 1..2, j in 0..{1|k}{clauses}|slide {offset}{clauses}\
    |moves {offset} * k for k in [1, 3] weight k|moves {offset} * (phase + 1)";

/// Loop-free moves on a box.
pub fn boxes(mut s: Sketch) -> Draft {
    let sides = s.small_sides();
    s.grid(&sides, 0);
    s.rising_offsets(35);
    let corners = s.mirror();
    s.terminals(corners, 20);
    s.say_offsets("{moves|moves|moves|moves|slide} @{clauses}");
    s.maybe(20, JUMPS);
    s.several(2, "{place}");
    s.several(2, "{rule}");
    s.maybe(8, "length {2..6}|length {0..3}..{3..7}|length {2..5}..|length ..{2..6}");
    s.question(30);
    s.finish(40)
}

/// Moves whose reach depends on the cell, or covers a range.
pub fn jumps(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 5), s.between(2, 6));
    jumping(&mut s, rows, columns);
    s.several(1, "{place}");
    s.maybe(25, "{rule}");
    s.question(20);
    s.finish(50)
}

pub fn jumping(s: &mut Sketch, rows: i64, columns: i64) {
    s.plain_grid(rows, columns);
    let quadrant = format!("(i, j) for i in 1..{rows} - row, j in 1..{columns} - col");
    let quadrant = if rows * columns > 600 { "(i, j) for i in 1..2, j in 0..3" } else { &quadrant };
    s.say(&format!(
        "moves right * a, down * a if a > 0|moves right * (a + 1), down * (a + 1){{clauses}}\
         |moves right * k, down * k for k in {{1|1|2}}..{{2|3|5|a|a + 1}}{{clauses}}\
         |slide right, down{{|, (1, 1)|, (1, 1)|, (1, 2)|, (1, -1)}}{{clauses}}|slide {{right|down}}\nmoves right, down\
         |moves {quadrant}{{| if a[next] != a| if a[next] != a| if a[next] == a| if a[next] > a|{{clauses}}}}\
         |moves (1, k) for k in -{{0..2}}..{{1..3}}{{clauses}}"
    ));
    s.maybe(25, "end anywhere");
}

/// Moves to any cell of a quadrant.
pub fn leaps(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 6), s.between(2, 7));
    s.plain_grid(rows, columns);
    s.say(&format!(
        "moves (i, j) for i in {{1|1|1|0|2}}..{{{rows} - row|{rows}|{rows} - 1}}, j in {{1|1|2}}..{{{columns} - col|{columns}}}\
         {{| if a[next] != a| if a[next] != a| if a[next] == a| if m[next] != m| if a[next] != b| if {{usual}}}}\
         {{||| weight {{2|-1|a|b[next]|1 / 2}}}}"
    ));
    s.terminals(s.corners(), 25);
    s.maybe(35, "block {cells}|block where m == '#'|stop {cell}|keep {usual}|{place}");
    s.maybe(30, "print count, exists|print count by {here|a}|print total({signed})|print {counted}");
    s.finish(70)
}

/// Moves that climb or descend a layer.
pub fn slopes(mut s: Sketch) -> Draft {
    let sides = s.small_sides();
    sloping(&mut s, &sides);
    s.several(1, "{place}");
    s.maybe(30, "{rule}");
    s.question(25);
    s.finish(40)
}

pub fn sloping(s: &mut Sketch, sides: &[i64]) {
    s.grid(sides, 10);
    s.guard = s.expand(
        " if {a[next] > a|b[next] > b|b[next] < b|a[next] == a + 1|b < b[next]|v[next] > v|b[next] - b >= 1|b[next] >= b + 2}",
    );
    s.free_moves("{guard}{|||| weight {factor}}");
    s.say("start anywhere|start anywhere|start where a == 0|start {cells}");
    s.say("end anywhere|end anywhere|end where a == 3|end {cells}");
}

/// Walks that a `length` bounds, or a rule in its place.
pub fn walks(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.grid(&sides, 20);
    s.free_moves("{clauses}");
    s.maybe(12, JUMPS);
    s.terminals(s.corners(), 60);
    s.maybe(12, "closed");
    let most = s.between(0, 7);
    s.say(&format!(
        "length {most}|length {most}|length {most}|length {{0..3}}..{most}|length ..{most}|keep steps <= {most}\
         |keep steps <= {most}\nrequire steps == {most}|require steps {{<=|==|<}} {most}\n{HORIZON} {most}\
         |require path_sum(a + 1) <= {most} + 3\n{HORIZON} {}|forbid steps >= {most}\
         |track left_over = {most} then left_over - 1\nkeep left_over >= 0",
        most + 2
    ));
    s.several(2, "{place}");
    s.several(1, "{rule}");
    s.question(25);
    s.finish(40)
}

/// Best paths among moves that loop.
pub fn shortest(mut s: Sketch) -> Draft {
    let sides = s.pick(&[&[3, 3][..], &[3, 3], &[3, 4], &[2, 5], &[4, 2], &[2, 3], &[2, 2], &[1, 3], &[7], &[2, 2, 2]]);
    s.grid(sides, 12);
    s.free_moves("{clauses}");
    s.maybe(8, "slide {offset}");
    s.terminals(s.corners(), 35);
    s.several(2, "{place}");
    s.maybe(20, "{finite_rule}");
    s.say("minimize {costs}|minimize {costs}|minimize {costs}|minimize ({costs}, {costs})|maximize -({costs})");
    s.maybe(90, "print {best|best, count|best, count|best, count|best, count, total({sum})|best, exists}{|||| by {here|{finite}}}");
    s.finish(40)
}

/// Loops that nothing bounds: most answers are errors, or `exists`.
pub fn loops(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.grid(&sides, 20);
    s.rising_offsets(30);
    s.say_offsets("moves @{clauses}");
    s.say("moves -{offset} if {rare}|moves stay if {rare}|moves -{offset}{clauses}|moves {offset} * a|moves -{offset} if {flag}");
    s.terminals(s.corners(), 25);
    s.several(2, "{place}");
    s.several(1, "{finite_rule}");
    s.maybe(15, "keep {steps|path_sum(a)|turns|cost} <= {2..6}|length {2..5}..|closed");
    s.say(
        "print count|print count|print exists|print exists by {finite}|print count, total({sum})|print count by {finite}\
         |{minimize|maximize} {{finite}|path_sum(b)|move_sum({change})|steps|{costs}}\nprint best{|, count}",
    );
    s.finish(30)
}

/// Axes without an end.
pub fn open(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.open_grid(&sides);
    let (from, to) = s.corners();
    if s.chance(50) {
        s.rising_offsets(40);
        s.say_offsets("moves @{clauses}");
        let moves: i64 = s.high.iter().sum();
        s.say(&format!("start {from}{{||, {{cell}}}}\nend {to}{{|||, {{cell}}}}\n{HORIZON} {moves}"));
    } else {
        s.free_moves("{clauses}");
        s.say("start {cell}|start {cell}|start {cells}");
        s.say("end anywhere|end anywhere|end {cell}|end {cell}|closed|end {box}|end where {usual}");
        s.say("length {0..6}|length {0..6}|length {0..2}..{2..5}|keep steps <= {1..5}");
    }
    s.several(2, "{place}");
    s.several(1, "{rule}");
    s.question(20);
    s.finish(40)
}

/// Few special cells, boxes and straight barriers on an empty grid.
pub fn sparse(mut s: Sketch) -> Draft {
    let sides = s.small_sides();
    scattered(&mut s, &sides);
    s.finish(70)
}

pub fn scattered(s: &mut Sketch, sides: &[i64]) {
    s.may_lie_far = true;
    s.grid(sides, 0);
    s.rising_offsets(15);
    if sides.len() == 2 && s.chance(8) {
        s.offsets = vec![vec![1, 2], vec![2, 1]];
    }
    let (from, to) = s.mirror();
    s.say_offsets("moves @{||||| weight {2|-1|3|1 / 2}}");
    s.say(&format!("start {from}{{||||||, {{cell}}}}\nend {{{to}|{to}|{to}|{to}|{{box}}|{{cells}}|anywhere}}"));
    s.several(
        3,
        "block {cells}|block walls|block {box}|keep {barrier}|block where not ({barrier})|must visit spots{| in order}\
         |may visit spots in order|may visit spots in order|stop {cell}|block {edge}|keep here not in walls\
         |require visited(spots) {==|<=|>=} {0..3}|forbid next in walls|keep visited(spots) <= {0..2}",
    );
    s.say(
        "|||print count, exists|print count by visited(spots){| over 0..4}|print count by visited(walls)\
         |print total(visited(spots)), count|print total(9 // 2 ^ min(visited(spots), 2))|print total(steps)\
         |print count by turns over 0..4|{minimize|maximize} visited(spots)\nprint best, count",
    );
}

/// Walks of a fixed length on which most cells are alike.
pub fn plain_walks(mut s: Sketch) -> Draft {
    let (sides, length) = (s.small_sides(), s.between(0, 6));
    walking_plainly(&mut s, &sides, length);
    s.finish(70)
}

pub fn walking_plainly(s: &mut Sketch, sides: &[i64], length: i64) {
    s.may_lie_far = true;
    if s.chance(40) {
        s.open_grid(sides);
        s.free_moves("{||||| weight {2|-1|1 / 2}}");
    } else {
        s.grid(sides, 20);
        s.free_moves("{||||| weight {2|-1|1 / 2}}");
        if s.chance(45) {
            s.statements.retain(|line| !line.starts_with("moves"));
            s.say("slide orthogonal{|||| weight {2|1 / 2}}|slide orthogonal|slide king");
        }
    }
    s.say("start {cell}\n{end {cell}|end {cell}|end {cell}|end anywhere|closed|end {cells}}");
    s.say(&format!("length {{||||0..|{{1..3}}..}}{length}"));
    s.maybe(
        30,
        "block {cells}|keep {barrier}|must visit {cell}|avoid {offset}, {offset}|require steps % 2 == 0|stop {cell}",
    );
    s.maybe(30, "print count, exists|print total(steps)|print count by last|print total({axis})");
}

/// A narrow strip, with stretches that differ.
pub fn strips(mut s: Sketch) -> Draft {
    let length = s.between(2, 9);
    strip(&mut s, length);
    s.finish(75)
}

pub fn strip(s: &mut Sketch, length: i64) {
    s.may_lie_far = true;
    let (width, along) = (s.between(1, 4), s.between(0, 1) as usize);
    let oriented =
        |forward: i64, sideways: i64| if along == 0 { vec![forward, sideways] } else { vec![sideways, forward] };
    s.grid(&oriented(length, width), 0);
    let steps: &[(i64, i64)] = s.pick(&[
        &[(1, -1), (1, 0), (1, 1)][..],
        &[(1, -1), (1, 0), (1, 1)],
        &[(1, 0), (0, 1)],
        &[(1, 0), (2, 0), (1, 1), (3, -1)],
        &[(1, 2), (2, 1), (1, -2), (2, -1), (1, 0)],
    ]);
    s.offsets = steps.iter().map(|&(forward, sideways)| oriented(forward, sideways)).collect();
    let corners = s.mirror();
    s.terminals(corners, 10);
    s.say_offsets("moves @{||||| weight {2|-1|1 / 2}| if step != last}");
    let (name, across) = (s.names[along], s.names[1 - along]);
    for _ in 0..s.between(0, 3) {
        let (from, mut to) = (s.cell(), s.cell());
        to[1 - along] = from[1 - along];
        let (from, to) = (super::sketch::tuple(&from), super::sketch::tuple(&to));
        s.say(&format!(
            "block box({from}, {to})|block box({from}, {to})|block {from}|must visit {from}|stop {from}\
             |avoid {{offset}}, {{offset}}|require {{steps|turns|path_sum({across})}} % {{2..3}} == 0\
             |block where {name} % {{2..4}} == 0 and {across} == 2|keep streak < 2"
        ));
    }
    s.maybe(35, "print count, exists|print total({steps|turns})|print count by last|{minimize|maximize} {steps|turns}\nprint best, count");
}

/// Tracks that invite meeting in the middle, or keeping only the best value.
pub fn tracks(mut s: Sketch) -> Draft {
    let sides = [s.between(1, 6), s.between(2, 6)];
    s.grid(&sides, 0);
    s.rising_offsets(15);
    let corners = s.mirror();
    s.terminals(corners, 8);
    s.say_offsets("moves @{||||{clauses}}");
    s.several(1, "block {cells}|block where m == '#'|must visit {cell}");
    s.say(
        "require bits == {0..3}|require {gain|cost|path_sum(b)|path_sum(a)} == {0..9}|require product == {-2..2}\
         |track code = a then xor(code, a[next] * 1000003 + b[next] + 3)\nrequire code {==|!=|<} {0..7}\
         |{minimize|maximize} {need|product|fuel|need + b|-need|(need, steps)|bits}\nprint {best|best|best, count}\
         |track haul = 0\ntrack taken = 0\nmoves {offset} if taken < 2 set haul = haul + b, taken = taken + 1\n\
         maximize haul + (if taken < 2 then a else 0)\nprint {best|best, count}\
         |keep fuel > 0\n{print exists|maximize fuel|minimize cost|print count}\
         |keep {cost|path_sum(a)} <= {4..12}\n{print exists|maximize gain|minimize gain\nprint best, count}",
    );
    s.finish(30)
}

/// Self-avoiding paths and trails.
pub fn avoiding(mut s: Sketch) -> Draft {
    let sides = s.pick(&[
        &[3, 3][..],
        &[3, 4],
        &[4, 3],
        &[4, 4],
        &[2, 5],
        &[6, 2],
        &[2, 3],
        &[1, 4],
        &[2, 2],
        &[6],
        &[2, 2, 2],
        &[2, 2, 3],
    ]);
    self_avoiding(&mut s, sides);
    s.maybe(20, "{rule}|{rule}|must visit {cells} in order|may visit spots in order|slide {offset}|moves {offset} * a");
    if s.chance(25) && !s.mentions("print") {
        s.question(30);
    }
    s.finish(35)
}

pub fn self_avoiding(s: &mut Sketch, sides: &[i64]) {
    let open = s.chance(12);
    if open {
        s.open_grid(sides)
    } else {
        s.grid(sides, 12)
    }
    s.free_moves("{|||||||| if {usual}| if a[next] != a| weight {2|-1|1 / 2|a + 1|b[next]|abs({part}) + 1}}");
    s.say("no revisits|no revisits|no revisits|no revisits|no revisits|no retracing|no retracing|no revisits\nno retracing");
    if s.chance(25) {
        s.say(if open {
            "closed\nstart {cell}"
        } else {
            "closed\n{||start {cell}|start anywhere|start {cells}\nend {box}}"
        });
    } else {
        s.terminals(s.corners(), 40);
    }
    s.maybe(if open { 100 } else { 22 }, "length {0..7}|length {0..4}..{4..7}|length ..{3..6}");
    s.maybe(if open { 0 } else { 22 }, "must visit everywhere");
    s.several(2, "block {cell}|block where m == '#'|block {edge}|must visit {cells}|stop {cell}|keep {usual}|");
    s.maybe(
        50,
        "print count, exists|print exists|print count by {steps|steps|here|origin|path_sum(a)|visited({cells})}\
         |print count, total({steps|path_sum(b)|{axis}|move_sum({axis} * {part})})|require {steps|path_sum(a)} {% 2 ==|>} 1\
         |{minimize|maximize} {steps|path_sum(b)|move_sum(a[next] * a)|(path_sum(a), steps)}\nprint best, count",
    );
}

/// Rules that fail on some states, which a path may or may not reach.
pub fn faults(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.grid(&sides, 0);
    if s.chance(65) {
        s.rising_offsets(40);
        s.say_offsets("moves @{clauses}");
    } else {
        s.free_moves("{clauses}");
        s.say("length {1..4}|length {1..4}|no revisits");
    }
    s.terminals(s.corners(), 25);
    s.several(2, "{place}");
    s.say(
        "keep {risky} != 1|forbid {risky_move} == 1|require {risky} != 1|moves {offset} if {risky_move} != 1\
         |moves {offset}{| if {allowed}} weight {risky_move}|moves {offset} if {usual} and {risky} > 0\
         |print total({risky})|print count by {risky}|require (path_sum({undefined}) + steps) % 3 != 2|keep {rare} or {risky} != 1\
         |track odd = 0 then (odd + {risky_move}) % 5\nprint count by odd|keep not ({rare}) or {risky} != 1",
    );
    s.maybe(30, "mod {odd_modulus}");
    s.finish(0)
}
