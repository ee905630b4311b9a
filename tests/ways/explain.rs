//! `ways explain`, through the binary.

use crate::support::Folder;

fn explained(spec: &str) -> serde_json::Value {
    let run = Folder::new().with("a.ways", spec).ways(&["explain", "a.ways", "--json"]);
    assert_eq!(run.status, Some(0), "{}", run.stdout);
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn it_gives_the_state_the_recurrence_and_the_rewrites() {
    let spec =
        "grid 300 by 300\nmoves right, down\nblock where row * col % 7 == 3\nrequire path_sum(row) % 5 == 0\nmod 97\n";
    let run = Folder::new().with("a.ways", spec).ways(&["explain", "a.ways"]);
    for words in [
        "the number of paths, modulo 97",
        "path_sum in 0..4",
        "every move raises row + col",
        "ways(row, col + 1, (path_sum + row[next]) % 5) += ways(row, col, path_sum)",
        "= 0 if row * col % 7 == 3",
        "modulo: only the remainder of `path_sum` by 5 matters",
        "frontier declines because",
    ] {
        assert!(run.stdout.contains(words), "no {words:?} in\n{}", run.stdout);
    }
}

#[test]
fn every_engine_gives_a_price_or_a_reason() {
    let plans = &explained("grid 10^6 by 10^6\nmoves right, down\nblock (5, 5)\nmod 10^9 + 7\n")["plans"];
    let engines = plans[0]["engines"].as_array().unwrap();
    assert_eq!(engines.len(), ways::ENGINES.len());
    assert_eq!(engines[0]["name"], "contract");
    assert!(engines[0]["seconds"].as_f64().unwrap() < engines[1]["seconds"].as_f64().unwrap());
    assert!(engines.iter().all(|engine| !engine["text"].as_str().unwrap().is_empty()));
}

#[test]
fn it_needs_no_input() {
    let plans = &explained("read N in 1..40\ngrid N by N\nmoves right, down\n")["plans"];
    assert_eq!(plans[0]["grid"], "row in 1..40, col in 1..40");
}

#[test]
fn it_says_why_an_input_has_no_path() {
    let folder = Folder::new().with("a.ways", "grid 3 by 3\nread c: cells\nmoves right, down\nmust visit c\n");
    let run = folder.with("in.txt", "1 3 3 1").ways(&["explain", "a.ways", "in.txt"]);
    assert_eq!(run.status, Some(0));
    assert!(run.stderr.contains("ways::no_paths") && run.stderr.contains("must visit"), "{}", run.stderr);
}

/// Each of these says the same as a plainer spec, and must get the same plan.
#[test]
fn rewordings_are_normalised() {
    let base = "grid 50 by 50\nmoves right, down, (1, 1)\n";
    for (rule, rewrite) in [
        ("keep (row + 2 * col) % 11 != 5", "walls"),
        ("forbid (row[next] + 2 * col[next]) % 11 == 5", "walls"),
        ("require visited((5, 5), (9, 9)) == 2", "boxes"),
        ("keep steps <= 60", "length_rules"),
        ("track fuel = 60 then fuel - 1\nkeep fuel >= 0", "length_rules"),
        ("track way = stay then step\ntrack t = 0 then t + (way != stay and way != step)\nrequire t <= 3", "prune"),
    ] {
        let plans = &explained(&format!("{base}{rule}\n"))["plans"];
        let applied = plans[0]["rewrites"].as_array().unwrap();
        assert!(applied.iter().any(|applied| applied["name"] == rewrite), "{rule}: {applied:?}");
    }
}

#[test]
fn it_says_how_each_further_result_is_found() {
    let names = |plan: &serde_json::Value| {
        let results = plan["results"].as_array().into_iter().flatten();
        results.map(|result| result["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let walk = "grid 40 by 40\nmoves right, down\n";
    let prints = "print path, through((2, 2)), covered, infinite, distinct(path_list(row)), distinct(turns)\n";
    let plans = &explained(&format!("{walk}{prints}"))["plans"];
    assert_eq!([names(&plans[0]), names(&plans[1])], ["first distinct through covered infinite", "distinct"]);
    assert_eq!(plans[0]["question"], "the paths that count");
    assert!(plans[1]["state"].to_string().contains("turns"));

    let plan = &explained(&format!("{walk}minimize (path_sum(col), path_list(row))\n"))["plans"][0];
    assert_eq!((names(plan), plan["state"].as_array().unwrap().len()), ("best".into(), 2));
    assert!(explained(walk)["plans"][0].get("results").is_none());
}
