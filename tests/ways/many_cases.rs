//! Inputs of many cases give what each case gives alone: the same lines, warnings and errors.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ways::{Input, Options, Session, Spec};

use crate::support::HANG;

/// A spec below `read T` and `repeat T`, and the pattern of a case.
///
/// In a pattern `n` and `m` are sizes from 1 to 5, `k` is a count from 0 to 3, and `v` a value from -2 to 4. `c` is a
/// cell, `C` is `k` cells, `V` is `k` values, `L` is a layer, `T` is `k` lines of two, and `M` a map of `.` and `#`.
const SPECS: &[(&str, &str)] = &[
    ("read n in 1..5, m\ngrid n by m\nread h: cell\nmoves right, down\nblock h\nmod 7\nprint count, exists", "n m c"),
    ("read n, m\ngrid 5 by 5\nend (n, m)\nread h: cell\nmoves right, down\nrequire visited(h) == 0", "n m c"),
    (
        "read n, m, k\ngrid row in 1..n going up, col in 1..m\nread a: k cells\nmoves right, up\nmust visit a",
        "n m k\nC",
    ),
    (
        "read n, m, k\ngrid n by m\nread a: k cells\nmoves right, down\nmay visit a in order\nprint count by visited(a)",
        "n m k\nC",
    ),
    (
        "read n, m\ngrid n by m\nread a: layer in -2..4\nmoves right, down\nminimize path_sum(a) + n\nprint best, count",
        "n m\nL",
    ),
    (
        "read m, n\ngrid x in 1..n, y in 1..m\nread a: layer\nmoves right, up, (1, -1)\nmaximize path_sum(a)\nprint best",
        "n m\nL",
    ),
    (
        "read n, m\ngrid n by m\nread a: layer\nmoves right, down\nrequire path_sum(a) == 3\nprint \"#{case}: {exists}\"",
        "n m\nL",
    ),
    (
        "read n, m\ngrid n by m\nread a: layer\nmoves orthogonal\nminimize move_sum(abs(a[next]) + 1)\nprint best, count",
        "n m\nL",
    ),
    (
        "read n, m\ngrid n by m\nread s: map of \".#\"\nblock where s == '#'\nmoves king\nminimize steps\nprint best",
        "n m\nM",
    ),
    ("read n, m\ngrid n by m\nread s: map\nslide right, down\nblock where s == '#'\nprint count * 2 ^ rows", "n m\nM"),
    (
        "read n, m, k, t: k by 2 ints\ngrid n by m\nblock [(p[1], p[2]) for p in t]\nmoves right, down\nmod m + 1",
        "n m k\nT",
    ),
    (
        "read n, m, k, t: k lines\ngrid n by m\nblock [(p[1], p[i]) for p in t, i in 2..len(p)]\nmoves right, down",
        "n m k\nT",
    ),
    (
        "read n, k, a: k ints\ngrid x in 0..n\nmoves 1\nmoves d for d in a if d > 0 weight d\nprint total(steps), a",
        "n k\nV",
    ),
    ("read n, a, b\ngrid x in 0..2 * n\nmoves a, b\nlength 0..n\nprint count by steps over 0..n", "n v v"),
    ("read n\ngrid x in .., y in ..\nstart (0, 0)\nmoves orthogonal\nclosed\nlength 2 * n", "n"),
    ("read n, v\ngrid x in v..n + 4\nmoves 1, 2\nblock 1\nassume case_sum(n) <= 150", "n v"),
    (
        "read n, m, v\ngrid n by m\nmoves right, down\ntrack t = 9 then t // (v + row)\nprint distinct(t), 6 // count",
        "n m v",
    ),
    ("read n, m, k\ngrid n by m\nread e: k entries\nmoves right, down\nmaximize (path_min(e), -turns)", "n m k\nE"),
    ("read n, m\ngrid n by m\nread a: layer\nmoves right, down\nminimize path_sum(a)\nprint path", "n m\nL"),
];

fn case(pattern: &str, random: &mut Pcg64) -> String {
    let (n, m, k) = (random.random_range(1..=5), random.random_range(1..=5), random.random_range(0..=3));
    let mut expand = |letter: char| {
        let (row, rows): (&[char], _) = match letter {
            'n' => return n.to_string(),
            'm' => return m.to_string(),
            'k' => return k.to_string(),
            'v' => (&['v'], 1),
            'c' => (&['r', 'c'], 1),
            'C' => (&['r', 'c'], k),
            'E' => (&['r', 'c', 'v'], k),
            'V' => (&['v'], k),
            'T' => (&['v', 'v'], k),
            'L' => (&['v'; 5][..m as usize], n),
            'M' => (&['#'; 5][..m as usize], n),
            other => return other.into(),
        };
        let mut value = |kind: &char| match kind {
            'r' => random.random_range(1..=n).to_string(),
            'c' => random.random_range(1..=m).to_string(),
            'v' => random.random_range(-2..=4).to_string(),
            _ => if random.random_ratio(1, 5) { "#" } else { "." }.into(),
        };
        let line = |_| row.iter().map(&mut value).collect::<Vec<_>>().join(if letter == 'M' { "" } else { " " });
        (0..rows).map(line).collect::<Vec<_>>().join("\n")
    };
    pattern.chars().map(&mut expand).collect::<String>() + "\n"
}

/// The lines, the warnings and the error.
fn all_that_it_gives(spec: &Spec, input: &str, options: Options) -> (Vec<Vec<String>>, Vec<String>, Option<String>) {
    let (session, mut lines) = (Session::new(spec, &options.timeout(HANG)).unwrap(), Vec::new());
    let printed = session.print(input.into(), |items| {
        lines.push(items.to_vec());
        ControlFlow::Continue(())
    });
    let warnings = session.warnings().iter().map(|warning| warning.render(false)).collect();
    (lines, warnings, printed.err().map(|error| error.to_string()))
}

#[test]
fn cases_give_what_they_give_one_by_one() {
    let mut random = Pcg64::seed_from_u64(1);
    for (rules, pattern) in SPECS {
        let spec = Spec::parse("cases.ways", &format!("read T\nrepeat T\n{rules}")).unwrap();
        let mut has_been_direct = false;
        for round in 0..16 {
            let cases = if round == 0 { 70 } else { 6 };
            let mut input = format!("{cases}\n") + &(0..cases).map(|_| case(pattern, &mut random)).collect::<String>();
            if round == 1 {
                input = input.replace('\n', " \r\n");
            } else if round > 3 {
                let slips = ["\n", " ", ",", "\t", "9", "-", "x", ".0", "[", ""];
                let (place, slip) = (random.random_range(input.len() / 3..input.len()), slips[round % slips.len()]);
                input.replace_range(place..place + usize::from(slip.is_empty() || random.random()), slip);
            }

            // With a rewrite left out no case is direct, and on one thread none is read ahead.
            let alone = all_that_it_gives(&spec, &input, Options::new().threads(1).without_rewrite("determinant"));
            let together =
                all_that_it_gives(&spec, &input, Options::new().threads(1 + round % 3 + usize::from(round == 0)));
            assert_eq!(together, alone, "{rules}\nwith\n{input}");
            has_been_direct = has_been_direct
                || spec.run(&input, &Options::new()).is_ok_and(|answer| answer.engines().contains(&"direct"));
        }
        assert_eq!(has_been_direct, !rules.ends_with("print path"), "{rules}");
    }
}

#[test]
fn cases_go_on_across_the_end_of_the_buffer_until_the_closing_one() {
    let spec = Spec::parse("cases.ways", "repeat\nread n, m\nuntil n == 0\ngrid n by m\nmoves right, down").unwrap();
    let sizes = || (0..60_000).map(|case| (1 + case % 11, 1 + case % 13));
    let input: String = sizes().map(|(n, m)| format!("{n} {m}\n")).chain(["0 0 and the rest".into()]).collect();
    let binomial = |(n, m): (u64, u64)| (1..n).fold(1, |ways, row| ways * (m - 1 + row) / row);
    let expected: String = sizes().map(|size| format!("{}\n", binomial(size))).collect();
    assert!(spec.run(&input, &Options::new().threads(3)).unwrap().to_string() == expected);
}

/// Gives one line at a time, as a terminal does, and only when the cases before it are answered.
struct Typist<'a> {
    typed: usize,
    answered: &'a AtomicUsize,
}

impl Read for Typist<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        // The decoder takes the first line in two parts.
        let line: &[u8] =
            [&b"3 3"[..], b"\n"].get(self.typed).copied().unwrap_or(if self.typed < 9 { b"3 4\n" } else { b"" });
        assert_eq!(self.answered.load(Relaxed), self.typed.saturating_sub(1));
        self.typed += 1;
        buffer[..line.len()].copy_from_slice(line);
        Ok(line.len())
    }
}

#[test]
fn a_typed_case_is_answered_before_the_next_is_waited_for() {
    for print in ["count", "path"] {
        let spec =
            Spec::parse("cases.ways", &format!("repeat 8\nread n, m\ngrid n by m\nmoves right, down\nprint {print}"));
        let (session, answered) =
            (Session::new(&spec.unwrap(), &Options::new().threads(2)).unwrap(), AtomicUsize::new(0));
        let printed = session.print(Input::reader("keys", Typist { typed: 0, answered: &answered }, None), |_| {
            answered.fetch_add(1, Relaxed);
            ControlFlow::Continue(())
        });
        assert_eq!(printed.map(|()| answered.load(Relaxed)).unwrap(), 8);
    }
}

#[test]
fn a_step_of_the_least_integer_keeps_its_direction_in_later_cases() {
    let text =
        "repeat\nread n\ngrid x in 0..n wrapping\nmoves 1, -2^62 * 2\nlength 2\nend anywhere\nprint total(turns)";
    let answer = Spec::parse("cases.ways", text).unwrap().run("2 2 2", &Options::new()).unwrap();
    assert_eq!(answer.to_string(), "2\n2\n2\n");
}
