//! `ways show`, in the terminal, as SVG and as JSON.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Folder, Run};

fn show(spec: &str, options: &[&str]) -> Run {
    Folder::new().with("a.ways", spec).ways(&[&["show", "a.ways", "--quiet"], options].concat())
}

#[test]
fn special_cells_and_a_path_are_marked() {
    let spec = "grid 3 by 4\nmoves right, down, (1, 1)\nblock (2, 2), edge((1, 3), (1, 4)), edge((2, 4), (3, 4))\n\
                may visit (1, 2), (3, 3) in order\nstop (3, 1)";
    assert_snapshot!(show(spec, &["--path", "(1,1) (1,2) (2,3) (3,3) (3,4)"]).answer());
}

#[test]
fn an_open_grid_is_drawn_the_right_way_up() {
    assert_snapshot!(show("grid x in 0..6, y in 0..\nend (6, 0)\nmoves (1, 1), (1, -1)", &[]).answer());
}

#[test]
fn one_axis_is_a_line_and_three_are_slices() {
    assert_snapshot!(show("grid x in 0..5 going left\nmoves 1, 2\nmust visit 3", &[]).answer());
    assert_snapshot!(show("grid x in 0..1, y in 0..1, z in 0..1\nmoves (1, 0, 0), (0, 1, 0), (0, 0, 1)", &[]).answer());
}

#[test]
fn a_wide_grid_is_rounded_and_a_wider_one_shaded() {
    let rounded = show("grid 24 by 24\nmoves right, down", &[]);
    assert!(rounded.answer().contains("E:8.2e12"), "{}", rounded.stdout);
    let shaded = show("grid 100 by 100\nmoves right, down\nblock (2, 2)", &[]);
    assert!(shaded.answer().contains("██EE\n") && shaded.answer().contains("  2  ░░##░░"), "{}", shaded.stdout);
    assert_eq!(show("grid 1000 by 1000\nmoves right, down", &[]).status, Some(3));
}

#[test]
fn endless_paths_leave_a_picture_without_numbers() {
    assert_snapshot!(show("grid 2 by 2\nmoves orthogonal", &[]).answer());
}

#[test]
fn each_count_is_that_of_the_paths_to_its_cell() {
    for rules in
        ["moves right, down weight 1 / 2", "moves orthogonal\nminimize steps", "moves king\nno revisits\nmod 11"]
    {
        let spec = format!("grid 3 by 3\nblock (1, 2)\n{rules}");
        let picture: Value = serde_json::from_str(show(&spec, &["--json"]).answer()).unwrap();
        let line = |spot: &Value| {
            Some(format!("{} {} {}", spot["cell"][0].as_str()?, spot["cell"][1].as_str()?, spot["count"].as_str()?))
        };
        let drawn: Vec<_> = picture["cells"].as_array().unwrap().iter().filter_map(line).collect();
        let counted = crate::enumeration::expect(&format!("{spec}\nend anywhere\nprint count by here"), 100_000)
            .unwrap()
            .to_string();
        assert_eq!(
            drawn.join(" ").split_whitespace().collect::<Vec<_>>(),
            counted.split_whitespace().collect::<Vec<_>>()
        );
    }
}

#[test]
fn svg_has_a_tile_a_cell_and_keeps_text_as_text() {
    let folder = Folder::new().with("a.ways", "grid 세로 in 1..2, b in 1..3\nmoves right, down");
    assert_eq!(folder.ways(&["show", "a.ways", "--svg", "a.svg", "--path", "(1,1) (1,2)"]).answer(), "");
    let svg = std::fs::read_to_string(folder.path("a.svg")).unwrap();
    assert!(svg.starts_with("<svg xmlns=") && svg.ends_with("</svg>\n") && svg.contains(">세로</text>"), "{svg}");
    assert_eq!(svg.matches(r#"width="56""#).count(), 6);
    let failing = show("map m \"\"\"\n1<\n\"\"\"\nmoves right weight digit(m[next])", &["--svg", "-"]);
    assert!(failing.answer().contains("'&lt;' is not a digit"), "{}", failing.stdout);
    assert_eq!(folder.ways(&["show", "a.ways", "--svg", "missing/a.svg"]).status, Some(2));
    assert_eq!(folder.ways(&["show", "a.ways", "--path", "(1,1) (3,1)"]).status, Some(2));
}
