//! A statement to fill in, whose input section is written from the spec's `read`s and `assume`s.

use super::Problem;
use super::latex::{self, Formulas};
use crate::check::model::{Bounds, InputStep, Model, Read};
use crate::expr::{Arithmetic, Expr};
use crate::host::Budget;
use crate::syntax::tree::Shape;
use crate::tools::layout::{EndMark, all_reads, is_short, reads, sizes_the_grid};

pub(super) fn write(problem: &Problem<'_>, model: &Model, budget: &Budget) -> String {
    let writer = Writer { model, formulas: Formulas { model, source: &problem.spec.text, budget } };
    let mut paragraphs = vec![format!(r"\problemname{{{}}}", latex::text(&problem.title()))];

    let story = problem.comments().skip(1).map(|line| latex::text(&line));
    paragraphs.push(["% Tell the story here.".to_owned()].into_iter().chain(story).collect::<Vec<_>>().join("\n"));

    paragraphs.push(r"\section*{Input}".into());
    paragraphs.extend(writer.input());
    paragraphs.extend(
        problem.condition.map(|it| format!("% Put this in words.\nIt is guaranteed that {}.", latex::code(it))),
    );

    let mut output = "% Say here what the answer is.\nOutput the answer".to_owned();
    output.extend(model.repeat.as_ref().map(|_| " for each case"));
    output.extend(model.modulus.as_ref().map(|modulus| format!(", modulo {}", writer.formula(modulus))));
    output.push('.');
    output
        .extend(problem.tolerance.map(|it| format!("\nIt may have an absolute or relative error of at most ${it}$.")));
    paragraphs.extend([r"\section*{Output}".into(), output]);
    paragraphs.join("\n\n") + "\n"
}

struct Writer<'a> {
    model: &'a Model,
    formulas: Formulas<'a>,
}

impl Writer<'_> {
    fn formula(&self, expr: &Expr) -> String {
        format!("${}$", self.formulas.write(expr))
    }

    /// The paragraphs of the input section.
    fn input(&self) -> Vec<String> {
        let model = self.model;
        if !model.reads_input() {
            return vec!["There is no input.".into()];
        }

        let mut paragraphs = Vec::new();
        if !model.header.is_empty() {
            paragraphs.push(self.parts("The input", &model.header));
        }
        if let Some(repeat) = &model.repeat {
            let cases = repeat.times.as_ref().map_or("several".into(), |times| self.formula(times));
            let opening = if model.header.is_empty() { "The input has" } else { "Then come" };
            paragraphs.push(self.parts(&format!("{opening} {cases} cases. Each"), &repeat.steps));
        }

        for step in model.header.iter().chain(model.repeat.iter().flat_map(|repeat| &repeat.steps)) {
            if let InputStep::Until(condition) = step {
                let condition = self.formula(condition);
                paragraphs.push(format!("The input ends with values for which {condition}. They are not a case."));
            }
        }
        if all_reads(model).any(|read| read.shape.holds_fractions()) {
            paragraphs
                .push("A number is given as its shortest decimal or, if it has none, as $p/q$ in lowest terms.".into());
        }
        paragraphs.extend(self.cells());
        paragraphs.extend(model.assumes.iter().map(|it| format!("It is guaranteed that {}.", self.formula(it))));
        paragraphs
    }

    /// A list with an entry for each line of short items, and for each other item.
    fn parts(&self, subject: &str, steps: &[InputStep]) -> String {
        let reads: Vec<&Read> = reads(steps).collect();
        let mut list = format!("{subject} consists of:\n\\begin{{itemize}}\n");
        for line in reads.chunk_by(|a, b| is_short(a) && is_short(b) && a.statement == b.statement) {
            let items: Vec<_> = line.iter().map(|read| self.item(read)).collect();
            let opening = if is_short(line[0]) { "One line with " } else { "" };
            list += &format!("\\item {opening}{}.\n", enumeration(&items, "and"));
        }
        if reads.is_empty() { format!("{subject} is empty.") } else { list + r"\end{itemize}" }
    }

    fn item(&self, read: &Read) -> String {
        let name = format!("${}$", latex::name(&read.name));
        let counted = |count: Option<&Expr>| count.map(|count| self.formula(count));
        let lines = |count: Option<&Expr>| counted(count).unwrap_or("Some".into()) + " lines";
        let numbers = if read.shape.holds_fractions() { "numbers" } else { "integers" };
        let (cell, place) = (self.coordinates(), if self.model.axes.len() == 1 { "_i" } else { "_{i,j}" });

        let (description, values) = match &read.shape {
            Shape::Integer => (format!("an integer {name}"), ""),
            Shape::Fraction => (format!("a number {name}"), ""),
            Shape::Cell => (format!("the {cell} of the cell {name}"), ""),
            Shape::Cells { count, distinct } => {
                let distinct = if *distinct { ", all different" } else { "" };
                (format!("{}, each with the {cell} of a cell of {name}{distinct}", lines(count.as_ref())), "")
            }
            Shape::Edges { count } => {
                (format!("{}, each with the {cell} of both cells of an edge of {name}", lines(count.as_ref())), "")
            }
            Shape::Ints { count } | Shape::Fractions { count } => {
                (format!("One line with {} {numbers} {name}", counted(count.as_ref()).unwrap_or("the".into())), "_i")
            }
            Shape::Table { rows, columns } | Shape::FractionTable { rows, columns } => (
                format!("{} of {} {numbers} each, the table {name}", lines(Some(rows)), self.formula(columns)),
                "_{i,j}",
            ),
            Shape::Lines { count } => (format!("{} of integers, the rows of {name}", lines(count.as_ref())), "_{i,j}"),
            Shape::Word => (format!("One line with the word {name}"), ""),
            Shape::Words { count } => (format!("{}, each with a word of {name}", lines(count.as_ref())), ""),
            Shape::Entries { count } => {
                (format!("{}, each with the {cell} of a cell and its value of {name}", lines(Some(count))), "")
            }
            Shape::Map => (format!("{}, the map {name}", self.drawn(read, "characters")), ""),
            Shape::Layer => (format!("{}, the values {name}", self.drawn(read, "integers")), place),
            Shape::Digits => (format!("{} without blanks, the values {name}", self.drawn(read, "digits")), place),
        };

        let bounds = self.bounds(read, &(latex::name(&read.name) + values));
        let end = match EndMark::of(read, self.model) {
            EndMark::None => "",
            EndMark::BlankLine => ", and then an empty line",
            EndMark::Brackets => ", all within one pair of square brackets",
        };
        format!("{description}{}{end}", bounds.map(|bounds| format!(" ({bounds})")).unwrap_or_default())
    }

    /// What the values of an item may be.
    fn bounds(&self, read: &Read, value: &str) -> Option<String> {
        if let Some(alphabet) = &read.alphabet {
            let letters = alphabet.iter().filter(|letter| !letter.is_whitespace());
            let mut letters: Vec<_> = letters.map(|letter| latex::code(&letter.to_string())).collect();
            letters.extend(read.with_spaces.then(|| "a space".into()));
            return Some(format!("each character is {}", enumeration(&letters, "or")));
        }
        let among = read.among.as_ref().map(|among| format!(r"${value} \in {}$", self.formulas.write(among)));
        among.or_else(|| self.range(read.range.as_ref()?, value))
    }

    fn range(&self, range: &Bounds, value: &str) -> Option<String> {
        match [&range.low, &range.high].map(|end| end.as_ref().map(|end| self.formulas.write(end))) {
            [Some(low), Some(high)] => Some(format!(r"${low} \le {value} \le {high}$")),
            [Some(low), None] => Some(format!(r"${value} \ge {low}$")),
            [None, Some(high)] => Some(format!(r"${value} \le {high}$")),
            [None, None] => None,
        }
    }

    /// As in "coordinates $x$ and $y$".
    fn coordinates(&self) -> String {
        let names: Vec<_> = self.model.axes.iter().map(|axis| format!("${}$", latex::name(&axis.name))).collect();
        format!("coordinate{} {}", if names.len() == 1 { "" } else { "s" }, enumeration(&names, "and"))
    }

    /// As in "$N$ lines of $M$ integers".
    fn drawn(&self, read: &Read, values: &str) -> String {
        if sizes_the_grid(read, self.model) {
            return format!("${}$ lines of ${}$ {values}", latex::name("rows"), latex::name("columns"));
        }
        let side = |is_vertical: bool| {
            let mut axes = self.model.axes.iter();
            let bounds = &axes.find(|axis| axis.going.is_some_and(|going| going.is_vertical() == is_vertical))?.bounds;
            let (low, high) = (bounds.low.clone()?, bounds.high.clone()?);
            let side = match low.as_integer() {
                Some(1) => high,
                Some(0) => high.plus(Expr::integer(1)),
                _ => Expr::arithmetic(Arithmetic::Subtract, high, low, bounds.span).plus(Expr::integer(1)),
            };
            Some(self.formula(&side))
        };
        let rows = side(true).map_or("One line".into(), |rows| rows + " lines");
        format!("{rows} of {} {values}", side(false).unwrap_or("$1$".into()))
    }

    /// Where cells lie, if the input has any.
    fn cells(&self) -> Option<String> {
        let holds_cells = |read: &Read| {
            matches!(read.shape, Shape::Cell | Shape::Cells { .. } | Shape::Edges { .. } | Shape::Entries { .. })
        };
        let axes = self.model.axes.iter();
        let ranges: Vec<_> = axes.filter_map(|axis| self.range(&axis.bounds, &latex::name(&axis.name))).collect();
        let is_needed = !ranges.is_empty() && all_reads(self.model).any(holds_cells);
        is_needed.then(|| format!("For every cell, {}.", enumeration(&ranges, "and")))
    }
}

/// As in "a, b and c".
fn enumeration(items: &[String], conjunction: &str) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} {conjunction} {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}
