//! A picture as lines of text, which need no colour.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Panel, Picture, Position, Spot};
use crate::diagnostic::printable;

const SHADES: [char; 4] = ['░', '▒', '▓', '█'];

/// A character's place between the spots: spot `(row, column)` is at `(2 * row, 2 * column)`.
type Gap = (usize, usize, usize);

impl Picture {
    /// With whole counts if they fit in `width` columns, else with rounded ones, else as a heat map.
    pub fn to_text(&self, width: usize) -> String {
        let on_path: FxHashSet<_> = self.paths.iter().flatten().collect();
        let numbered = |digits: usize| {
            let text = |spot: &Spot| {
                let (marks, count) = (spot.marks(), spot.count.as_ref().map(|count| count.within(digits)));
                let text = match count {
                    _ if spot.blocked => format!("{marks}#"),
                    None if marks.is_empty() => "·".into(),
                    None => marks,
                    Some(count) if marks.is_empty() => count,
                    Some(count) => format!("{marks}:{count}"),
                };
                if on_path.contains(&spot.cell) { format!("[{text}]") } else { text }
            };
            self.tables(&text, width)
        };

        let mut legend: Vec<_> = self.legend().iter().map(|(mark, meaning)| format!("{mark} {meaning}")).collect();
        let whole = numbered(width);
        let captions = self.captions(|_| whole.is_some());
        let mut text = match whole.or_else(|| numbered(6)) {
            Some(tables) => {
                legend.extend(self.spots().any(|spot| spot.walls.contains(&true)).then(|| "┃ ━ blocked edge".into()));
                legend.extend((!on_path.is_empty()).then(|| "[ ] on the path".into()));
                tables
            }
            None => {
                legend.push("░▒▓█ fewest to most paths".into());
                legend.extend((!on_path.is_empty()).then(|| "o on the path".into()));
                self.heat_maps(&on_path, if 2 * self.across.values.len() + 8 <= width { 2 } else { 1 })
            }
        };

        for line in [legend.join("   ")].iter().chain(&captions).filter(|line| !line.is_empty()) {
            text += &format!("\n{}", printable(line, 400));
        }
        text
    }

    fn corner(&self) -> String {
        let names = [&self.down.name, &self.across.name].map(|name| printable(name, 12));
        names.iter().filter(|name| !name.is_empty()).cloned().collect::<Vec<_>>().join("\\")
    }

    fn margin(&self) -> usize {
        let labels = (0..self.down.values.len()).map(|row| self.down.label(row).len());
        labels.max().unwrap_or(0).max(self.corner().chars().count())
    }

    /// Each panel as a table of the `text` of its spots, unless that is wider than `width`.
    fn tables(&self, text: &dyn Fn(&Spot) -> String, width: usize) -> Option<String> {
        let (columns, margin) = (self.across.values.len(), self.margin());
        let mut widths: Vec<_> = (0..columns).map(|column| self.across.label(column).len()).collect();
        for (place, spot) in self.spots().enumerate() {
            widths[place % columns] = widths[place % columns].max(text(spot).chars().count());
        }
        let gaps = self.gaps();
        let space = if gaps.is_empty() { "" } else { " " };
        if margin + widths.iter().map(|width| width + 2 + space.len()).sum::<usize>() > width {
            return None;
        }

        // `part` gives a column's text, and the character after it.
        let line = |label: &str, part: &dyn Fn(usize) -> (String, char)| {
            let parts = widths.iter().enumerate().map(|(column, &width)| {
                let (text, gap) = part(column);
                format!("{text:>width$}{space}{gap} ")
            });
            format!("{}\n", format!("{label:>margin$}  {}", parts.collect::<String>()).trim_end())
        };

        let mut drawn = Vec::new();
        for (index, panel) in self.panels.iter().enumerate() {
            let gap = |row, column| gaps.get(&(index, row, column)).copied().unwrap_or(' ');
            let mut table = caption(panel) + &line(&self.corner(), &|column| (self.across.label(column), ' '));
            for (row, spots) in panel.spots.chunks(columns).enumerate() {
                table += &line(&self.down.label(row), &|column| (text(&spots[column]), gap(2 * row, 2 * column + 1)));
                let below = line("", &|column| {
                    let mark = gap(2 * row + 1, 2 * column);
                    let times = if mark == '━' { widths[column] } else { 1 };
                    let inset = if mark == '━' || self.paths.is_empty() { "" } else { " " };
                    (mark.to_string().repeat(times) + inset, gap(2 * row + 1, 2 * column + 1))
                });
                if below.len() > 1 || (!gaps.is_empty() && row + 1 < self.down.values.len()) {
                    table += &below;
                }
            }
            drawn.push(table);
        }
        Some(drawn.join("\n"))
    }

    /// The blocked edges, and an arrow for each move of the path to a neighbour.
    fn gaps(&self) -> FxHashMap<Gap, char> {
        let mut gaps = FxHashMap::default();
        for pair in self.paths.iter().flat_map(|path| path.windows(2)) {
            let (from, to) = (self.position(&pair[0]), self.position(&pair[1]));
            if let Some(arrow) = arrow(from, to) {
                let both_ways = |known: &mut char| *known = if *known == arrow { arrow } else { crossing(from, to) };
                gaps.entry((from.0, from.1 + to.1, from.2 + to.2)).and_modify(both_ways).or_insert(arrow);
            }
        }
        for spot in self.spots().filter(|spot| spot.walls.contains(&true)) {
            let (panel, row, column) = self.position(&spot.cell);
            gaps.extend(spot.walls[0].then_some(((panel, 2 * row, 2 * column + 1), '┃')));
            gaps.extend(spot.walls[1].then_some(((panel, 2 * row + 1, 2 * column), '━')));
        }
        gaps
    }

    fn heat_maps(&self, on_path: &FxHashSet<&Vec<i64>>, times: usize) -> String {
        let (heat, columns, margin) = (self.heat(), self.across.values.len(), self.margin());
        let mark = |spot: &Spot| match (spot.marks().chars().next(), heat(spot)) {
            _ if spot.blocked => '#',
            (Some(mark), _) => mark,
            _ if on_path.contains(&spot.cell) => 'o',
            (_, Some(heat)) => SHADES[((heat * SHADES.len() as f64) as usize).min(SHADES.len() - 1)],
            (_, None) => '·',
        };

        let (first, last) = (self.across.label(0), self.across.label(columns - 1));
        let rest = (times * columns).saturating_sub(first.len()).max(last.len() + 1);
        let drawn = self.panels.iter().map(|panel| {
            let mut map = format!("{}{:>margin$}  {first}{last:>rest$}\n", caption(panel), self.corner());
            for (row, spots) in panel.spots.chunks(columns).enumerate() {
                let marks: String = spots.iter().flat_map(|spot| std::iter::repeat_n(mark(spot), times)).collect();
                map += &format!("{:>margin$}  {marks}\n", self.down.label(row));
            }
            map
        });
        drawn.collect::<Vec<_>>().join("\n")
    }
}

fn caption(panel: &Panel) -> String {
    if panel.caption.is_empty() { String::new() } else { format!("{}\n", printable(&panel.caption, 200)) }
}

fn arrow(from: Position, to: Position) -> Option<char> {
    let (row, column) = ((to.1 + 1).checked_sub(from.1)?, (to.2 + 1).checked_sub(from.2)?);
    let arrow = *[['↖', '↑', '↗'], ['←', ' ', '→'], ['↙', '↓', '↘']].get(row)?.get(column)?;
    (from.0 == to.0 && from != to).then_some(arrow)
}

/// For a gap that the path crosses in more than one direction.
fn crossing(from: Position, to: Position) -> char {
    match (from.1 == to.1, from.2 == to.2) {
        (true, _) => '↔',
        (_, true) => '↕',
        _ => '×',
    }
}
