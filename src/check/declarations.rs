//! The names that a spec declares.

use rustc_hash::FxHashMap;

use super::checker::Checker;
use super::model::LayerModel;
use super::rules::{Fact, FactKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Expr, Type};
use crate::syntax::tree::{Function, Name, ReadItem, Shape, StatementKind, Term, WrittenLayer};

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub all: Vec<Declaration<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    /// For each `read` item in order, the layer or input that it fills.
    pub read_targets: Vec<usize>,
    /// The first layer that could give the grid its size.
    pub first_layer: Option<usize>,
}

pub(super) struct Declaration<'a> {
    pub name: &'a Name,
    pub meaning: Meaning<'a>,
    pub used: bool,
    pub progress: Progress,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning<'a> {
    Param(&'a Term),
    Let(&'a Term),
    Function(&'a Function),
    Track {
        fact: usize,
        first: &'a Term,
    },
    Axis(usize),
    Layer {
        layer: usize,
        characters: bool,
    },
    Input {
        input: usize,
        item: &'a ReadItem,
    },
    /// Nothing is known of it: at most a broken statement declares it.
    Broken,
}

/// How far the term of a `param`, a `let` or a track is checked.
pub(super) enum Progress {
    Waiting,
    Begun,
    Done {
        value: Expr,
        /// The length of the longest chain of definitions below it, and the last of that chain.
        chain: (usize, usize),
    },
}

impl<'a> Meaning<'a> {
    pub fn term(self) -> Option<&'a Term> {
        match self {
            Self::Param(term) | Self::Let(term) | Self::Track { first: term, .. } => Some(term),
            Self::Function(function) => Some(&function.body),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Param(_) => "a `param`",
            Self::Let(_) => "a `let`",
            Self::Function(_) => "a function",
            Self::Track { .. } => "a track",
            Self::Axis(_) => "an axis",
            Self::Layer { characters: true, .. } => "a map",
            Self::Layer { .. } => "a layer",
            Self::Input { .. } => "a value from the input",
            Self::Broken => "a name in a statement with a mistake",
        }
    }
}

impl<'a> Declarations<'a> {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn get(&self, name: &str) -> Option<&Declaration<'a>> {
        self.find(name).map(|index| &self.all[index])
    }

    pub fn add_if_new(&mut self, name: &'a Name, meaning: Meaning<'a>) {
        if *self.by_name.entry(&name.text).or_insert(self.all.len()) == self.all.len() {
            self.all.push(Declaration { name, meaning, used: false, progress: Progress::Waiting });
        }
    }

    pub fn of_kind(&self, wanted: impl Fn(Meaning<'a>) -> bool) -> Vec<&'a str> {
        self.all.iter().filter(|known| wanted(known.meaning)).map(|known| known.name.text.as_str()).collect()
    }

    pub fn param_types(&self) -> Vec<(Name, Type)> {
        let typed = |known: &Declaration| match (&known.meaning, &known.progress) {
            (Meaning::Param(_), Progress::Done { value, .. }) => Some((known.name.clone(), value.ty.clone())),
            _ => None,
        };
        self.all.iter().filter_map(typed).collect()
    }
}

pub(super) fn is_layer<N>(shape: &Shape<N>) -> bool {
    matches!(shape, Shape::Map | Shape::Layer | Shape::Digits | Shape::Entries { .. })
}

impl<'a> Checker<'a> {
    pub fn declare_all(&mut self, settings: &'a [(Name, Term)]) {
        let settings: FxHashMap<_, _> = settings.iter().map(|(name, term)| (&name.text, term)).collect();
        for statement in &self.spec.statements {
            match &statement.kind {
                StatementKind::Param(name, term) => {
                    self.declare(name, Meaning::Param(settings.get(&name.text).unwrap_or(&term)));
                }
                StatementKind::Let(name, term) => self.declare(name, Meaning::Let(term)),
                StatementKind::Function(name, function) => self.declare(name, Meaning::Function(function)),
                StatementKind::Layer(name, written) => {
                    let layer = self.declare_layer(name, written.characters, Some(written.clone()));
                    self.names.first_layer.get_or_insert(layer);
                }
                StatementKind::Track(name, track) => {
                    let fact = self.model.rules.facts.len();
                    let kind = FactKind::Track { first: Expr::integer(0), is_choice: track.is_choice, then: None };
                    self.model.rules.facts.push(Fact { name: name.text.clone(), kind, span: statement.span });
                    self.declare(name, Meaning::Track { fact, first: &track.first });
                }
                StatementKind::Read(items) => items.iter().for_each(|item| self.declare_read(item)),
                _ => {}
            }
        }
    }

    fn declare_read(&mut self, item: &'a ReadItem) {
        let target = if is_layer(&item.shape) {
            let characters = matches!(item.shape, Shape::Map) || item.alphabet.is_some();
            self.declare_layer(&item.name, characters, None)
        } else {
            let input = self.model.inputs;
            self.model.inputs += 1;
            self.declare(&item.name, Meaning::Input { input, item });
            input
        };
        if matches!(item.shape, Shape::Map | Shape::Layer | Shape::Digits) {
            self.names.first_layer.get_or_insert(target);
        }
        self.names.read_targets.push(target);
    }

    fn declare_layer(&mut self, name: &'a Name, characters: bool, written: Option<WrittenLayer>) -> usize {
        let layer = self.model.layers.len();
        self.model.layers.push(LayerModel { name: name.text.clone(), span: name.span, written });
        self.declare(name, Meaning::Layer { layer, characters });
        layer
    }

    pub fn declare(&mut self, name: &'a Name, meaning: Meaning<'a>) {
        let Some(earlier) = self.names.get(&name.text) else {
            self.warn_if_hiding(name);
            return self.names.add_if_new(name, meaning);
        };

        let text = &name.text;
        let help = match (earlier.meaning, meaning) {
            (Meaning::Axis(_), Meaning::Axis(_)) => "give each axis a name of its own".into(),
            (_, Meaning::Axis(_)) if text == "row" || text == "col" => {
                format!("this grid's axes are called `row` and `col`: give the other `{text}` another name")
            }
            (Meaning::Let(_) | Meaning::Track { .. }, Meaning::Let(_)) => format!(
                "a `let` never changes: rename one of them\n\
                 for a value that changes along the path, write `track {text} = FIRST then NEXT`"
            ),
            _ => "rename one of them, or remove it".into(),
        };
        let report = Diagnostic::new(Code::DuplicateName, format!("`{text}` is declared twice"))
            .at(name.span, format!("declared as {}", meaning.noun()))
            .at(earlier.name.span, format!("declared as {}", earlier.meaning.noun()))
            .help(help);
        self.report(report);
    }
}
