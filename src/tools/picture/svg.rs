//! A picture as SVG.

use std::fmt::Write;

use super::{Count, Picture, Position, Spot, interactive};
use crate::diagnostic::printable;
use crate::expr::Cell;
use crate::number::gcd;

const INK: &str = "#1f2933";
const FAINT: &str = "#6b7785";
const BLOCKED: &str = "#39434e";
const PATH: &str = "#d9480f";
const COLD: [f64; 3] = [238.0, 245.0, 252.0];
const HOT: [f64; 3] = [110.0, 168.0, 226.0];
/// The side of a cell that has room for a number and its marks.
const ROOMY: f64 = 56.0;
/// The longest number that fits there.
const DIGITS: usize = 10;
const MARGIN: f64 = 16.0;
const LINE: f64 = 20.0;
/// The width of a character, for each unit of the font's size, with some to spare.
const ADVANCE: f64 = 0.64;

fn colour(mark: char) -> &'static str {
    match mark {
        'S' => "#1b7f3b",
        'E' => "#b4233a",
        'X' => "#6741b8",
        'W' | 'w' => "#9a5b00",
        _ => BLOCKED,
    }
}

pub(super) fn escaped(text: &str) -> String {
    let text = printable(text, 200).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

struct Canvas<'a> {
    picture: &'a Picture,
    is_interactive: bool,
    body: String,
    side: f64,
    /// The left edge of the cells, and the room above those of each panel.
    left: f64,
    head: f64,
    /// How far to the right anything reaches.
    width: f64,
}

impl Picture {
    /// An interactive picture is for a web page: its cells are buttons, and its background and captions are the page's.
    pub fn to_svg(&self, is_interactive: bool) -> String {
        let longest = self.across.values.len().max(self.down.values.len()) as f64;
        let labels = (0..self.down.values.len()).map(|row| self.down.label(row).len());
        let margin = labels.max().unwrap_or(0).max(self.down.name.chars().count().min(12));
        let mut canvas = Canvas {
            picture: self,
            is_interactive,
            body: String::new(),
            side: if longest <= 30.0 { ROOMY } else { (1200.0 / longest).floor().clamp(3.0, 24.0) },
            left: MARGIN + 8.0 + margin as f64 * 13.0 * ADVANCE,
            head: MARGIN + 2.0 * LINE,
            width: 0.0,
        };

        // Later elements are drawn on top of earlier ones.
        let (heat, mut height) = (self.heat(), 0.0);
        canvas.group("rulers", &mut |canvas| (0..self.panels.len()).for_each(|panel| canvas.rulers(panel)));
        canvas.group("cells", &mut |canvas| self.spots().for_each(|spot| canvas.tile(spot, heat(spot))));
        canvas.group("walls", &mut |canvas| self.spots().for_each(|spot| canvas.walls(spot)));
        canvas.group("paths", &mut |canvas| self.paths.iter().for_each(|path| canvas.path(path)));
        canvas.group("lettering", &mut |canvas| self.spots().for_each(|spot| canvas.lettering(spot)));
        canvas.group("legend", &mut |canvas| height = canvas.legend());

        let width = (canvas.width + MARGIN).ceil();
        let background = match is_interactive {
            true => String::new(),
            false => format!("<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n"),
        };
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\">\n{background}{}</svg>\n",
            canvas.body
        )
    }
}

impl Canvas<'_> {
    fn add(&mut self, element: std::fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.body, "{element}");
    }

    /// A page styles the parts of an interactive picture by these names.
    fn group(&mut self, name: &str, draw: &mut dyn FnMut(&mut Self)) {
        if !self.is_interactive {
            return draw(self);
        }
        self.add(format_args!(r#"<g class="{name}">"#));
        draw(self);
        self.add(format_args!("</g>"));
    }

    fn corner(&self, (panel, row, column): Position) -> (f64, f64) {
        let height = self.head + self.picture.down.values.len() as f64 * self.side;
        (self.left + column as f64 * self.side, panel as f64 * height + self.head + row as f64 * self.side)
    }

    fn text(&mut self, (x, y): (f64, f64), size: f64, anchor: &str, style: &str, text: &str) {
        if anchor == "start" {
            self.width = self.width.max(x + text.chars().count().min(200) as f64 * size * ADVANCE * 0.9);
        }
        let text = escaped(text);
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" text-anchor="{anchor}" {style}>{text}</text>"#
        ));
    }

    fn rulers(&mut self, panel: usize) {
        let (picture, side, (x, y)) = (self.picture, self.side, self.corner((panel, 0, 0)));
        let (faint, name) = (format!(r#"fill="{FAINT}""#), format!(r#"fill="{FAINT}" font-style="italic""#));
        let caption = &picture.panels[panel].caption;
        let heading = if caption.is_empty() { "".into() } else { format!("   at {caption}") };
        self.text((x, y - LINE - 6.0), 13.0, "start", &name, &format!("{}{heading}", picture.across.name));
        self.text((x - 8.0, y - 6.0), 13.0, "end", &name, &printable(&picture.down.name, 12));

        let digits = (0..picture.across.values.len()).map(|column| picture.across.label(column).len()).max();
        let every = ((digits.unwrap_or(0) + 1) as f64 * 12.0 * ADVANCE / side).ceil() as usize;
        for column in (0..picture.across.values.len()).step_by(every.max(1)) {
            self.text(
                (x + (column as f64 + 0.5) * side, y - 6.0),
                12.0,
                "middle",
                &faint,
                &picture.across.label(column),
            );
        }
        for row in (0..picture.down.values.len()).step_by((LINE / side).ceil() as usize) {
            self.text((x - 8.0, y + (row as f64 + 0.5) * side + 4.0), 12.0, "end", &faint, &picture.down.label(row));
        }
        self.width = self.width.max(x + picture.across.values.len() as f64 * side);
    }

    fn tile(&mut self, spot: &Spot, heat: Option<f64>) {
        let position = self.picture.position(&spot.cell);
        let ((x, y), side) = (self.corner(position), self.side);
        let fill = match (spot.marks().chars().next(), heat) {
            _ if spot.blocked => BLOCKED.into(),
            (Some(mark), _) if side < ROOMY => colour(mark).into(),
            (_, Some(heat)) => {
                let [red, green, blue] = [0, 1, 2].map(|part| (COLD[part] + heat * (HOT[part] - COLD[part])) as u8);
                format!("#{red:02x}{green:02x}{blue:02x}")
            }
            (_, None) => "white".into(),
        };
        let border = if side >= 8.0 { r##" stroke="#c3ccd6""## } else { "" };
        let attributes = format!(r#"x="{x:.0}" y="{y:.0}" width="{side}" height="{side}" fill="{fill}"{border}"#);
        match self.is_interactive {
            true => {
                let shows_a_mark = side < ROOMY && !spot.marks().is_empty();
                self.add(format_args!("{}", interactive::button(spot, position, heat, shows_a_mark, &attributes)));
            }
            false => self.add(format_args!("<rect {attributes}/>")),
        }
    }

    fn walls(&mut self, spot: &Spot) {
        let ((x, y), side) = (self.corner(self.picture.position(&spot.cell)), self.side);
        for (_, (from_x, from_y)) in spot.walls.iter().zip([(x + side, y), (x, y + side)]).filter(|(wall, _)| **wall) {
            let (to_x, to_y, thickness) = (x + side, y + side, (side / 10.0).max(1.5));
            self.add(format_args!(
                r#"<path d="M{from_x:.0} {from_y:.0}L{to_x:.0} {to_y:.0}" stroke="{BLOCKED}" stroke-width="{thickness:.1}" stroke-linecap="round"/>"#
            ));
        }
    }

    /// One arrow a move. In roomy cells it stops short of the numbers, and a jump bends round the cells between.
    fn path(&mut self, path: &[Cell]) {
        let (picture, side) = (self.picture, self.side);
        let centres: Vec<_> = path
            .iter()
            .map(|cell| self.corner(picture.position(cell)))
            .map(|(x, y)| (x + side / 2.0, y + side / 2.0))
            .collect();
        let stroke = format!(r#"fill="none" stroke="{PATH}" stroke-width="{:.1}""#, (side / 5.0).clamp(1.5, 2.5));
        if side < ROOMY {
            let points: Vec<_> = centres.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            return self.add(format_args!(r#"<polyline points="{}" {stroke}/>"#, points.join(" ")));
        }

        for &(x, y) in &centres {
            let (x, y, inner) = (x - side / 2.0 + 2.0, y - side / 2.0 + 2.0, side - 4.0);
            self.add(format_args!(r#"<rect x="{x:.0}" y="{y:.0}" width="{inner}" height="{inner}" rx="6" fill="none" stroke="{PATH}" stroke-width="1.5"/>"#));
        }

        for pair in centres.windows(2).filter(|pair| pair[0] != pair[1]) {
            let ((x0, y0), (x1, y1)) = (pair[0], pair[1]);
            let length = (x1 - x0).hypot(y1 - y0);
            let passes_over = gcd(((x1 - x0) / side).abs().round() as u64, ((y1 - y0) / side).abs().round() as u64) > 1;
            let bend = if passes_over { 0.75 * side / length } else { 0.0 };
            let (via_x, via_y) = ((x0 + x1) / 2.0 + (y1 - y0) * bend, (y0 + y1) / 2.0 - (x1 - x0) * bend);

            let inward = |x: f64, y: f64, by: f64| {
                let share = by / (via_x - x).hypot(via_y - y);
                (x + (via_x - x) * share, y + (via_y - y) * share)
            };
            let ((from_x, from_y), (to_x, to_y)) = (inward(x0, y0, 17.0), inward(x1, y1, 17.0));
            let (base_x, base_y) = inward(x1, y1, 25.0);
            let (wing_x, wing_y) = ((to_y - base_y) * 0.6, (base_x - to_x) * 0.6);

            self.add(format_args!(
                r#"<path d="M{from_x:.1} {from_y:.1}Q{via_x:.1} {via_y:.1} {base_x:.1} {base_y:.1}" {stroke}/>"#
            ));
            self.add(format_args!(
                r#"<path d="M{to_x:.1} {to_y:.1}L{:.1} {:.1}L{:.1} {:.1}Z" fill="{PATH}"/>"#,
                base_x + wing_x,
                base_y + wing_y,
                base_x - wing_x,
                base_y - wing_y
            ));
        }
    }

    fn lettering(&mut self, spot: &Spot) {
        let ((x, y), side, marks) = (self.corner(self.picture.position(&spot.cell)), self.side, spot.marks());
        if side < ROOMY {
            if side >= 12.0 && !marks.is_empty() {
                let size = (side * 0.7).min(side / (ADVANCE * 1.3 * marks.len() as f64));
                self.text((x + side / 2.0, y + side / 2.0 + size * 0.36), size, "middle", r#"fill="white""#, &marks);
            }
            return;
        }
        self.badge((x + 3.0, y + 3.0), &marks);
        if let Some(count) = &spot.count {
            let count = count.within(DIGITS);
            let size = ((side - 6.0) / (ADVANCE * count.chars().count() as f64)).min(15.0);
            self.text(
                (x + side / 2.0, y + side / 2.0 + size * 0.36),
                size,
                "middle",
                &format!(r#"fill="{INK}""#),
                &count,
            );
        }
    }

    fn badge(&mut self, (x, y): (f64, f64), marks: &str) {
        let Some(first) = marks.chars().next() else { return };
        let (width, fill) = (6.0 + 8.0 * marks.len() as f64, colour(first));
        self.add(format_args!(r#"<rect x="{x:.0}" y="{y:.0}" width="{width}" height="14" rx="3" fill="{fill}"/>"#));
        if first != '#' {
            self.text((x + width / 2.0, y + 10.8), 10.5, "middle", r#"fill="white" font-weight="bold""#, marks);
        }
    }

    /// Gives the height of the whole picture.
    fn legend(&mut self) -> f64 {
        let (picture, ink) = (self.picture, format!(r#"fill="{INK}""#));
        let (mut x, mut y) = self.corner((picture.panels.len() - 1, picture.down.values.len(), 0));
        y += 8.0 + LINE;
        for (mark, meaning) in picture.legend() {
            self.badge((x, y - 11.0), mark);
            self.text((x + 19.0, y), 12.0, "start", &ink, meaning);
            x += 38.0 + meaning.len() as f64 * 12.0 * ADVANCE * 0.8;
        }
        let whole = |count: &Count| self.side == ROOMY && count.text.len() <= DIGITS;
        for note in &picture.captions(whole) {
            if self.is_interactive {
                self.add(format_args!("<desc>{}</desc>", escaped(note)));
                continue;
            }
            y += LINE;
            self.text((self.left, y), 12.0, "start", &format!(r#"fill="{FAINT}""#), note);
        }
        (y + MARGIN).ceil()
    }
}
