//! A spec as a list of statements, and the ways to write it down.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use toml::{Table, Value};

#[derive(Clone)]
pub struct Draft {
    /// Each as the DSL has it; only a layer spans lines.
    pub statements: Vec<String>,
    /// What its own `read` statements take.
    pub input: String,
}

/// A spec as a user would hand it over.
#[derive(Clone)]
pub struct Written {
    pub name: &'static str,
    pub text: String,
    pub input: String,
}

impl Draft {
    pub fn parse(text: &str) -> Self {
        let mut statements: Vec<String> = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty()) {
            match statements.last_mut() {
                Some(layer) if layer.matches("\"\"\"").count() == 1 => *layer += &format!("\n{line}"),
                _ => statements.push(line.to_owned()),
            }
        }
        Self { statements, input: String::new() }
    }

    /// The same input under other statements.
    pub fn with(&self, statements: Vec<String>) -> Self {
        Self { statements, input: self.input.clone() }
    }

    pub fn text(&self) -> String {
        self.statements.join("\n") + "\n"
    }

    pub fn dsl(&self) -> Written {
        Written { name: "random.ways", text: self.text(), input: self.input.clone() }
    }

    /// The tail of the first statement that starts with this word.
    pub fn tail(&self, word: &str) -> Option<&str> {
        self.statements.iter().map(|statement| first_word(statement)).find(|found| found.0 == word).map(|found| found.1)
    }

    pub fn mentions(&self, name: &str) -> bool {
        mentions(&self.statements, name)
    }

    /// Whether the order of the paths shows in the answer. The order of the moves and of the choices then matters.
    fn asks_for_the_first(&self) -> bool {
        self.mentions("first") || self.mentions("path")
    }

    pub fn without(&self, word: &str) -> Self {
        self.with(self.statements.iter().filter(|line| first_word(line).0 != word).cloned().collect())
    }

    /// With one `print` in place of its own.
    pub fn printing(&self, results: &str) -> Self {
        let mut draft = self.without("print");
        draft.statements.push(format!("print {results}"));
        draft
    }

    /// Without its `mod`. `None` unless it has one, and the first thing that it prints is its only count.
    pub fn exact(&self) -> Option<Written> {
        let counts_once = match self.statements.iter().filter(|line| first_word(line).0 == "print").count() {
            0 => self.tail("minimize").or(self.tail("maximize")).is_none(),
            1 => matches!(self.tail("print"), Some("count" | "count, exists")),
            _ => false,
        };
        (counts_once && self.tail("mod").is_some()).then(|| self.without("mod").dsl())
    }

    /// The statements in another order; those whose order matters keep theirs.
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut statements = self.statements.clone();
        statements.shuffle(&mut Pcg64::seed_from_u64(seed));
        let is_ordered = |line: &str| match first_word(line).0 {
            "moves" | "slide" | "track" => self.asks_for_the_first(),
            word => word == "print",
        };
        let ordered = self.statements.iter().filter(|line| is_ordered(line));
        statements
            .iter_mut()
            .filter(|line| is_ordered(line))
            .zip(ordered)
            .for_each(|(place, line)| place.clone_from(line));
        self.with(statements)
    }

    /// With its layers and lists of cells read from the input, unless it reads already.
    pub fn reading(&self) -> Written {
        if self.tail("read").is_some() {
            return self.dsl();
        }

        let mut input = String::new();
        let read = |statement: &String| match first_word(statement) {
            (kind @ ("layer" | "map"), tail) => {
                let (name, rows) = first_word(tail);
                input += rows.trim_matches('"');
                format!("read {name}: {kind}")
            }
            ("let", tail) if let Some((name, cells)) = tail.split_once(" = [") => {
                input += &format!("[{cells}\n");
                format!("read {name}: {} cells", split_outside_brackets(cells, ',').len())
            }
            _ => statement.clone(),
        };
        let reading = self.with(self.statements.iter().map(read).collect());
        Written { input, ..reading.dsl() }
    }

    /// `None` if it has two of a statement that TOML takes once, or if sorting its keys could change the answer.
    pub fn toml(&self) -> Option<Written> {
        let is_choice = |line: &&String| line.starts_with("track") && line.split(' ').nth(2) == Some("in");
        if self.asks_for_the_first() && (self.mentions("slide") || self.statements.iter().filter(is_choice).count() > 1)
        {
            return None;
        }

        let mut table = Table::new();
        for statement in &self.statements {
            let (word, tail) = first_word(statement);
            let mut push = |key: &str, value: Value| {
                table.entry(key).or_insert(Value::Array(Vec::new())).as_array_mut().unwrap().push(value);
            };
            match word {
                "#" => {}
                "moves" | "slide" | "forbid" | "keep" | "require" | "avoid" | "print" => push(word, tail.into()),
                "must" | "may" => {
                    let cells = first_word(tail).1.trim_end_matches(" in order");
                    let (mandatory, ordered) = (word == "must", tail.ends_with(" in order"));
                    push("waypoints", toml::toml! { cells = cells mandatory = mandatory ordered = ordered }.into());
                }
                "let" | "track" | "layer" | "map" => {
                    let (name, value) = tail.split_once(" = ").filter(|_| word == "let").unwrap_or(first_word(tail));
                    let value = value.strip_prefix("= ").unwrap_or(value.trim_matches('"').trim_start_matches('\n'));
                    let section = if word == "let" { word.to_owned() } else { format!("{word}s") };
                    let section = table.entry(section).or_insert(Table::new().into());
                    section.as_table_mut().unwrap().insert(name.into(), plain(value));
                }
                "end" | "block" | "stop" => {
                    let key = if word == "block" { "blocked" } else { word };
                    let earlier =
                        table.get(key).map_or(String::new(), |cells| format!("{}, ", cells.as_str().unwrap()));
                    table.insert(key.into(), (earlier + tail).into());
                }
                "no" => drop(table.insert(tail.into(), false.into())),
                "closed" => drop(table.insert(word.into(), true.into())),
                _ if table.contains_key(word) => return None,
                "walkers" => {
                    let (from, to) = first_word(tail).1.split_once(" to ").unwrap();
                    table.insert(word.into(), toml::toml! { from = from to = to }.into());
                }
                _ => drop(table.insert(if word == "mod" { "modulus" } else { word }.into(), plain(tail))),
            }
        }
        Some(Written { name: "random.toml", text: table.to_string(), input: self.input.clone() })
    }
}

pub fn mentions(statements: &[String], name: &str) -> bool {
    statements.iter().any(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name))
}

/// A number stands for itself.
fn plain(text: &str) -> Value {
    text.parse::<i64>().map_or(text.into(), Value::from)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// Splits at each `separator` that no bracket or brace encloses. Only braces count unless that is a comma.
pub fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (openers, closers) = if separator == ',' { ("([", ")]") } else { ("{", "}") };
    let mut depth = 0;
    let splits = |c: char| {
        let outside = depth <= 0;
        depth += i32::from(openers.contains(c)) - i32::from(closers.contains(c));
        outside && c == separator
    };
    text.split(splits).collect()
}
