//! The engines that do not visit every cell, at sizes that no random spec reaches.

use ways::{Options, Spec};

use crate::support::HANG;

fn answer(text: &str, engine: &str) -> String {
    let spec = Spec::parse("large.ways", &text.replace(';', "\n")).unwrap();
    spec.run("", &Options::new().engine(engine).timeout(HANG)).unwrap_or_else(|error| panic!("{error}")).to_string()
}

#[test]
fn contract_joins_many_bands_of_blocked_cells() {
    for modulus in ["10^9 + 7", "2^31 - 1", "1000007"] {
        let text = format!(
            "grid 150 by 150; moves right, down; mod {modulus}; block box((60, 60), (90, 80));
            block [(i * i % 139 + 5, i * 7919 % 143 + 4) for i in 1..1500]"
        );
        assert_ne!(answer(&text, "graph"), "0\n");
        assert_eq!(answer(&text, "contract"), answer(&text, "graph"));
    }
}

#[test]
fn contract_is_the_same_in_windows_as_pair_by_pair() {
    let text =
        "grid 20000 by 150000; moves right, down; block [(i * i % 19997 + 2, i * 7919 % 149993 + 2) for i in 1..1700]";
    let residue = |modulus| answer(&format!("{text}; mod {modulus}"), "contract").trim().parse::<u64>().unwrap();
    assert_eq!(residue("10^9 + 7"), residue("3 * (10^9 + 7)") % 1_000_000_007);
}

#[test]
fn the_two_engines_agree_beyond_the_reach_of_any_other() {
    let strips = [
        "grid 5 by 10^17; moves right, down; block (3, 10^16), (2, 77); mod 10007 * 1024",
        "grid x in 0..200000, y in 0..6; moves (1, 1), (1, -1); end (200000, 2); mod 10^9",
    ];
    for text in strips {
        assert_eq!(answer(text, "contract"), answer(text, "power"), "{text}");
    }
    let anywhere = "grid 3 by 10^6; moves right, down; block (2, 5); end anywhere; mod 10^9 + 7";
    assert_eq!(answer(anywhere, "contract"), answer(anywhere, "power"));
    let triangular = answer("grid 3 by 10^18; moves right, down", "power");
    assert_eq!(triangular.trim(), (10_u128.pow(18) * (10_u128.pow(18) + 1) / 2).to_string());
}

#[test]
fn the_largest_integer_is_a_bound_like_any_other() {
    let (most, lengths) = (i64::MAX, 1_u128 << 63);
    let cases = [
        (format!("grid x in 0..0; moves stay; length ..{most}"), lengths),
        (format!("grid x in 0..0; moves stay; length {most}"), 1),
        (format!("grid x in 0..0; moves stay; keep steps < {most}"), lengths - 1),
        (format!("grid x in 0..0; moves stay; length ..{most}; require steps % 3 == 1"), (lengths + 1) / 3),
        (format!("grid x in 0..{most}; moves 1; end anywhere"), lengths),
        (format!("grid x in -{most}..0; moves -1; start 0; end anywhere"), lengths),
        (format!("grid 2 by {most}; moves right, down"), lengths - 1),
    ];
    for (text, paths) in cases {
        assert_eq!(answer(&text, "power").trim(), paths.to_string(), "{text}");
    }

    // A path across two rows chooses for each column but the last whether to change its row there.
    let ladder = format!("grid 2 by {most}; moves orthogonal; no revisits; mod 7");
    assert_eq!(answer(&ladder, "frontier").trim(), (1 << ((most - 1) % 3)).to_string());
}
