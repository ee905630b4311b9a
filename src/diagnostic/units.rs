//! Sizes and times as people say them.

/// A size as people say it: `1.5 GiB`.
pub(crate) fn show_bytes(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = ((bytes.max(1.0).log2() / 10.0) as usize).min(units.len() - 1);
    match bytes / 1024_f64.powi(power as i32) {
        size if size >= 1e4 => format!("{size:.1e} {}", units[power]),
        size if size >= 10.0 || power == 0 => format!("{size:.0} {}", units[power]),
        size => format!("{size:.1} {}", units[power]),
    }
}

/// A time as people say it.
pub(crate) fn show_seconds(seconds: f64) -> String {
    let units = [("years", 3.156e7), ("days", 86_400.0), ("hours", 3_600.0), ("minutes", 60.0), ("s", 1.0)];
    let (unit, size) = units.into_iter().find(|(_, size)| seconds >= 2.0 * size).unwrap_or(("ms", 1e-3));
    match seconds / size {
        count if !count.is_finite() => "forever".into(),
        count if count >= 1e6 => format!("{count:.0e} {unit}"),
        count => format!("{:.0} {unit}", count.max(1.0)),
    }
}
