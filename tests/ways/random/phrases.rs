//! The phrases that random specs are made of. `Sketch::expand` explains the braces.

/// A phrase's name and its alternatives; one that is listed twice is twice as likely.
const PHRASES: &[(&str, &str)] = &[
    // On a cell. A `term` is never negative. A `rare` test holds on few cells, a `usual` one on most.
    (
        "term",
        "a|a|a|a % 2|a + 1|(a == {0..3})|abs({axis} - {1..3})|({axis} + {axis}) % {2..3}|(m == 'o')|min(a, 2)|a * a",
    ),
    ("signed", "b|b|b|a - 1|{axis}|{axis} - {axis}|b * {2..3}|-a|{formula}"),
    (
        "formula",
        "({signed}) {+|-|*} ({signed})|(if {usual} then b else a)|b // {2|-2|3}|(b + {axis}) % {3|-3|4}|sign(b)\
         |{min|max}(a, {signed})|{xor|bit_and|bit_or|gcd}({a|b|{axis}}, {a|{1..6}})|b ^ 2|ord(m) % 5",
    ),
    (
        "rare",
        "m == '#'|m == '#'|m == '#'|a == 0 and b > 0|({axis} * 3 + {axis}) % 7 == {0..6}|here == {cell}\
         |{formula} == {2..4}|here in {box}|not ({usual})",
    ),
    (
        "usual",
        "m != '#'|m in \".o\"|{barrier}|{signed} != {1..3}|a > 0 or b < 1|v % 5 != 1|-2 <= b <= 3|here not in [{cells}]",
    ),
    ("cells", "{cell}|{cell}, {cell}|{cell}, {cell}, {cell}"),
    ("region", "{cells}|{cells}|spots|{box}|where {rare}|where m == 'o'"),
    // On a move.
    ("toll", "a[next]|a[next] + 1|abs({part})|(step == {offset})|(step != last)|abs(a[next] - a)|{term}|{1..2}"),
    ("change", "b[next]|{part}|b[next] - b|{axis} * {part}|{signed}|{toll}"),
    (
        "allowed",
        "a[next] != a|v[next] != v|a[next] >= a - 1|step != -last|next != {cell}|{usual}|m[next] != '#'|{usual} and b[next] < 3\
         |step != {offset} or {usual}|step != last or a > 1|not blocked(next + step)|step != {offset} or {flag}",
    ),
    ("factor", "2|{-3..5}|{term}|{toll}|b|b[next]|a + 1|1 / 2|(a + 1) / {2|3}|-2 / 3|{wide}|v|v[next]"),
    ("wide", "4294967297|9223372036854775807|-4611686018427387905|1000000007"),
    ("clauses", "||||||| if {allowed}| if {allowed}| weight {factor}| if {allowed} weight {factor}"),
    (
        "jump",
        "moves {offset} * a if a > 0|moves {offset} * k for k in 1..{2|3|a|a + 1}{clauses}\
    |moves {offset} * k + {offset} * j for k in 1..2, j in 0..{1|k}{clauses}|slide {offset}{clauses}\
    |moves {offset} * k for k in [1, 3] weight k|moves {offset} * (phase + 1)",
    ),
    // Of a path. A `rising` fact never falls, and a `finite` one has few values however long the path.
    (
        "rising",
        "steps|turns|turns|path_sum({term})|path_sum({term})|move_sum({toll})|visited({region})|path_max({term})\
         |occurrences({pattern})|path_distinct({a|m})|cost|bends|jumps",
    ),
    ("pattern", "{offset}|{offset}, {offset}|{offset}, {offset}|{offset}, {offset}, {offset}"),
    (
        "sum",
        "steps|turns|path_sum({term})|path_sum({signed})|move_sum({change})|cost|gain|occurrences({pattern})|path_sum(v)",
    ),
    (
        "finite",
        "visited({cells})|path_{min|max}({a|b})|{steps|turns|path_sum(a)|path_sum(b)|move_sum({change})} % {2..5}\
         |phase|bits|fuel|streak|({flag})",
    ),
    ("flag", "lit|last == {offset}|last != {offset}|phase != 1|visited({cell}) == {0|1}|steps % 2 == 0|seen != 'o'"),
    (
        "fact",
        "{rising}|{rising}|{sum}|{sum}|{finite}|{finite}|{sum} {+|-} {fact}|{2..3} * {sum}|need|times\
         |{min|max}({sum}, {1..5})|path_{sum|max}({rising})|{sum} // 2|{sum} + {signed}|{sum} % -3",
    ),
    ("key", "{fact}|{fact}|{rising}|here|{axis}|last|origin|({fact}, {finite})|{flag}|m|moved|{rising} >= {1..4}"),
    (
        "rule",
        "keep {rising} {<=|<} {1..9}|keep {usual}|keep fuel > 0|keep {fact} {>=|!=} {-2..1}|keep streak < {2..3}\
         |require {fact} {<=|>=|==|!=|<|>} {0..6}|require {rising} {<=|>=|==} {0..6}|require {flag}\
         |require {sum} % {2..5} {==|==|!=} {0..1}|require {0..2} <= {fact} <= {3..9}|require {fact} in [{0..2}, {3..6}]\
         |require {rising} > {1..4} or {flag}|require {sum} {<=|==} {sum}|require visited(spots) == {1..3}\
         |forbid not ({allowed})|forbid {rising} >= {1..4} and step == {offset}|avoid {offset}, {pattern}",
    ),
    (
        "finite_rule",
        "keep {usual}|keep fuel > 0|keep streak < 3|require {finite} {<=|>=|==|!=} {0..2}|require {flag}\
         |forbid not ({allowed})|avoid {offset}, {pattern}",
    ),
    (
        "place",
        "block {cells}|block walls|block where m == '#'|block where {rare}|block {edge}|block {edge}, {edge}\
         |block {box}|stop {region}|must visit {cell}|must visit {cells}|must visit {cells} in order\
         |may visit {cells}, {cell} in order|may visit spots in order|must visit spots",
    ),
    // Questions.
    ("costs", "steps|steps|path_sum({term})|path_sum(a + 1)|move_sum({toll})|cost|turns|steps + 2 * path_sum({term})"),
    ("rank", "{sum}|{sum}|{fact}|{fact}|({sum}, {sum})|({fact}, {fact})|-{sum}|{sum} + {signed}|need|times"),
    (
        "counted",
        "count|count|count|count, exists|exists|count, total({fact})|total({sum})|total({sum} * {sum}), count\
         |total({signed})|count by {key}|count by {key}|count, exists by {fact} over 0..{1..5}\
         |total({sum}), count by {key}|exists by {key}|count by {rising} over [{0..4}, {0..4}, {0..9}]",
    ),
    (
        "ranked",
        "best|best|best, count|best, count|best, count, total({fact})|best, count by {key}|best by {key}\
         |exists, best, count by {rising} over 0..3",
    ),
    // Questions and places that keep the states few on a grid too large to enumerate.
    (
        "cheap_question",
        "|||print count, exists|print count by {finite}|print count, total({steps|turns|path_sum(b)|path_sum(v)})\
    |{minimize|maximize} {path_sum(b)|path_sum(v)|move_sum({change})|turns|gain}\nprint best, count",
    ),
    (
        "cheap_place",
        "block walls|block where m == '#'|block where m == '#'|keep m != '#'|block {edge}|block {box}\
    |must visit spots|may visit spots in order|stop {cells}|keep {barrier}",
    ),
    // Lists along the path.
    ("letter", "a|a|a % 2|b|m|{axis}|here|a > 1|(a, b)|steps % 2|{finite}"),
    ("stride", "step|{part}|{toll}|m[next]|next|(a, a[next])"),
    ("numbers", "path_list({term})|path_list({signed} if {usual})|move_list({change})|move_list({toll} if {allowed})"),
    (
        "list",
        "path_list({letter})|path_list({letter})|path_list({letter} if {usual})|path_list(here)|move_list({stride})\
         |move_list({stride} if {allowed})|{numbers}|{sort|reverse}({numbers})",
    ),
    (
        "list_rule",
        "forbid next in path_list(here)|forbid next in path_list(here if {usual})|forbid a[next] in path_list(a if a > 1)\
         |forbid next + step in path_list(here)|require {cell} {|not }in path_list(here)|forbid step in move_list(step if a > 1)\
         |{keep|require} len({list}) {<=|!=} {2..5}|require sum({numbers}) % {2..3} == 0|keep {numbers} {<|<=|>=} [{0..2}, {0..3}]\
         |require path_list(a % 2) {==|<=} reverse(path_list(a % 2))|require move_list(step) == sort(move_list(step))\
         |require path_list(a)[{1|steps + 1|steps // 2 + 1}] != 2|keep all([k < 3 for k in {numbers}])\
         |require index(path_list(a), {0..3}) {>|!=} 1|moves {offset}{guard} weight len(path_list(a if a > 0))",
    ),
    // Results other than sums, and ways to print them.
    ("seen_last", "{key}|{key}|{list}|{list}"),
    (
        "result",
        "path|first({seen_last})|distinct({seen_last})|distinct({list})|through({cell})|through({cell}), count|covered\
         |len(covered)|infinite, count",
    ),
    (
        "printed",
        "{result}|{result}|{result}, {result}|{result} by {key}|{result} by {rising} over 0..{1..4}\
         |c, through(c) for c in {box}|c, through(c) for c in covered if c != {cell}|[through(c) for c in [{cells}]]\
         |[{count|exists|total({sum})|first({fact})|distinct({key})} by {key}]|sum([count by {rising} over 0..3])\
         |len([count by {key}]), [path by {rising} over [{0..3}, {0..3}]]|count by {key} if len(covered) > {2..5}\
         |k, j, k * count + j for k in 1..2, j in k..2 if exists|k, count by {rising} over [k, k + 1] for k in 0..2\
         |join(first({list}){|, \", \"}) if exists|if exists then len(path) else -1",
    ),
    // A choice at the start.
    (
        "choice",
        "track pick in {[0, 1]|[2, 0, 2]|0..2|[1]|a..2|[a, 3 - a]|[k for k in 0..3 if k != a]}\
         {|| then (pick + {toll}) % 3| then max(pick - 1, 0)| then pick + ({toll})}",
    ),
    // Functions and decimal numbers.
    (
        "call",
        "gap({signed}, {term})|twice({signed})|shifted({term})|binomial({term} + {0..3}, {signed})|factorial({term})\
         |valuation(a + {1|5|13}, {2..3})|product([a, {signed}, 2])|sort([a, b, {signed}])[{1..3}]|reverse([a, b])[1]\
         |gap(twice(a), {call})|along({0..2})|min([a, b], [1, 0, 2])[2]|twice(here == {cell})",
    ),
    // Integers at the edges of 32 and 64 bits.
    (
        "huge",
        "2147483647|2147483648|4294967295|4294967297|3037000499|3037000500|10^18|2305843009213693952|3074457345618258603\
         |4611686018427387903|4611686018427387904|9223372036854775805|9223372036854775806|9223372036854775807",
    ),
    ("extreme", "{huge}|{huge}|{huge}|-{huge}|(-9223372036854775807 - 1)"),
    ("bulk", "{extreme}|{extreme}|{extreme} * (a % 2)|{extreme} // 3 * b|{huge} - a|(if a > 1 then {extreme} else b)"),
    (
        "swollen",
        "heap|heap|power|power|path_sum({bulk})|path_sum({bulk})|move_sum({bulk})|path_{max|min}({bulk})|{huge} * steps",
    ),
    (
        "scaled",
        "{swollen}|{swollen}|{swollen} // {huge}|{swollen} // {huge}|{swollen} // {2|-2|(steps + 1)}|{swollen} % {3|7|{huge}}\
         |({swollen} {+|-} {swollen})|({swollen} {+|-} {huge})|isqrt(abs({swollen}))|abs({swollen}) // {huge}\
         |{min|max}({swollen}, {extreme})|-{swollen}|sign({swollen})|{huge} // (abs({swollen}) + 1)|xor({swollen}, a)\
         |({scaled}) {*|//} 2",
    ),
    ("limit", "{extreme}|{extreme}|{-2..4}|{-2..4}|{scaled}"),
    // Errors while walking.
    ("undefined", "6 // (a - {0..3})|7 % b|[1, 2, 3][a + 1]|5 // ({rising} - {1..5})"),
    ("risky", "{undefined}|{undefined}|{undefined}|4611686018427387904 * a"),
    ("risky_move", "{risky}|6 // a[next]|b[next + step]|3 // ({part} - {1..2})"),
    // Moduli: tiny, composite, prime, and around each width of a machine word.
    (
        "odd_modulus",
        "5|7|11|25|35|1000007|10007|998244353|10^9 + 7|2147483647|4294967291|4294967311|9223372036854775783",
    ),
    (
        "modulus",
        "{odd_modulus}|{odd_modulus}|{odd_modulus}|{1|2|2|3|4|6|8|9|12|27|256|1000|65536|65537}\
         |{2147483648|2147483649|4294967295|4294967296|4294967297|10^9|10^18|4611686018427387904|9223372036854775807}",
    ),
];

/// What is declared once a spec mentions the name.
pub const DECLARATIONS: &[(&str, &str)] = &[
    ("heap", "track heap = {0|{bulk}} then heap {+|+|-} ({bulk})"),
    (
        "power",
        "track power = {1|-1|3|{huge}} then {power * {2|-2|65536|{huge}}|power * power|power * 2097152 + a\
         |(power * {huge} + a) % {huge}|min(power * {huge}, {huge})|power * (a * 1048576 + 1)}",
    ),
    ("gap", "let gap(p, q) = abs(p - q)"),
    ("twice", "let twice(p) = p + p"),
    // The argument hides the layer in the body, but not in the `let` that the body uses.
    ("shifted", "let shifted(a) = 2 * a - depth\nlet depth = a"),
    ("along", "let along(k) = path_sum(a == k)"),
    ("cost", "track cost = {0|a} then cost + ({toll})"),
    ("gain", "track gain = {0|b} then gain + ({change})"),
    ("bends", "track bends = 0 then bends + (before != stay and step != before)"),
    ("before", "track before = stay then step"),
    ("jumps", "track jumps = 0\nmoves {offset}{guard} set jumps = jumps + 1"),
    ("phase", "track phase = {0|a % 3} then (phase {+|* 2 +} ({toll})) % 3"),
    ("bits", "track bits = a then {xor|xor|bit_or}(bits, a[next])"),
    ("fuel", "track fuel = {2..4} then max(0, min(4, fuel - {1|abs({part})} + a[next] // 2))"),
    ("streak", "track streak = 0 then if step == last then min(streak + 1, 3) else 0"),
    ("lit", "track lit = {true|false|a > 1} then {lit or a[next] == 3|not lit|lit != (m[next] == 'o')}"),
    ("seen", "track seen = '.' then m"),
    ("moved", "track moved = stay then moved + step"),
    ("need", "track need = max(1, 1 - b) then {max(1, need - b[next])|min(need + b[next], 4)|need // 2 + a[next]}"),
    ("times", "track times = {1|b} then times * {sign(b[next])|min(b[next], 2)|(a[next] % 2 + 1)}"),
    ("walls", "let walls = [{cells}{|, {cells}}]"),
    ("spots", "let spots = [{chain}]"),
];

pub fn phrase(name: &str) -> Option<&'static str> {
    PHRASES.iter().find(|(known, _)| *known == name).map(|(_, alternatives)| *alternatives)
}
