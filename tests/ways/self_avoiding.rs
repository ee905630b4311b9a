//! Self-avoiding paths at sizes that no random spec reaches, against published counts.

use ways::{Options, Spec};

use crate::support::HANG;

fn answer(text: &str, options: Options) -> String {
    let answer = Spec::parse("test.ways", text).and_then(|spec| spec.run("", &options.timeout(HANG)));
    answer.unwrap_or_else(|error| panic!("{text}\n{error}")).to_string().trim_end().into()
}

fn by(engine: &str, text: &str) -> String {
    answer(text, Options::new().engine(engine))
}

#[test]
fn wide_cuts_give_the_published_counts() {
    for (text, expected) in [
        ("grid 12 by 12\nmoves orthogonal\nno revisits", "182413291514248049241470885236"),
        ("grid 12 by 12\nmoves orthogonal\nno revisits\nmod 10^9", "470885236"),
        (
            "grid 10 by 10\nmoves orthogonal\nno revisits\nclosed\nmust visit everywhere\nprint count / 2",
            "467260456608",
        ),
        ("grid 6 by 6\nmoves king\nno revisits", "22132498074021"),
    ] {
        for options in [Options::new().threads(1).portable(), Options::new().threads(3)] {
            assert_eq!(answer(text, options.engine("frontier")), expected, "{text}");
        }
    }
}

#[test]
fn free_walks_give_the_published_counts() {
    let plane = "grid x in .., y in ..\nstart (0, 0)\nmoves orthogonal\nno revisits\n";
    assert_eq!(by("search", &format!("{plane}end anywhere\nlength 18")), "124658732");
    assert_eq!(by("search", &format!("{plane}closed\nlength 20\nprint count / 40")), "81826");
    let area = "closed\nkeep here >= origin\nlength 4..22\nrequire move_sum(x * step[2]) == 10";
    assert_eq!(by("search", &format!("{plane}{area}")), "34930");
    assert_eq!(by("search", &format!("{plane}end anywhere\nlength 7\nprint total(x^2 + y^2) / 4")), "8447");
}

#[test]
fn meeting_in_the_middle_agrees_with_the_sweep() {
    for rules in [
        "no revisits\nend anywhere",
        "no retracing\nend anywhere",
        "no revisits\nclosed",
        "no revisits\nend (1, 1), (5, 5)",
    ] {
        let text = format!("grid 6 by 6\nstart (3, 3)\nmoves orthogonal\n{rules}\nlength 3..18\nprint count by steps");
        assert_eq!(by("search", &text), by("frontier", &text), "{text}");
    }
}

#[test]
fn a_power_of_a_strip_gives_the_published_count() {
    let tours = "grid 4 by 10^12\nend (4, 1)\nmoves orthogonal\nno revisits\nmust visit everywhere\nmod 10^8";
    assert_eq!(by("frontier", tours), "15836928");
}

#[test]
fn moves_that_only_turn_back_along_one_line_need_no_history() {
    // Any row may be the one on which a column is left.
    let wide = "grid 100 by 100\nmoves right, up, down\nno revisits\nprint count == 100^99";
    assert_eq!(answer(wide, Options::new()), "true");
}

#[test]
fn best_paths_that_can_be_cut_short_need_no_history() {
    let wide = "grid 30 by 30\nmoves orthogonal\nno revisits\nminimize steps\nprint best, count";
    assert_eq!(answer(wide, Options::new()), "58 30067266499541040");
}

#[test]
fn tours_of_a_square_are_swept_and_not_searched() {
    let spec = Spec::parse("test.ways", "grid 8 by 8\nmoves orthogonal\nno revisits\nclosed").unwrap();
    assert_eq!(spec.run("", &Options::new().timeout(HANG)).unwrap().engines(), ["frontier"]);
}
