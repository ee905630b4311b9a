//! What the user has written: a spec, its input, and values for its `param`s.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ways::{BuiltIn, Error, Input, Options, Session, Spec};

use crate::browser::Browser;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Work {
    form: Form,
    pub spec: String,
    pub input: String,
    /// Each is a name and an expression.
    params: Vec<(String, String)>,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    #[default]
    Ways,
    Toml,
}

impl Work {
    /// A built-in spec, with the input of its first example.
    pub fn of_example(example: BuiltIn) -> Result<Self, Error> {
        let form = if example.name().ends_with(".toml") { Form::Toml } else { Form::Ways };
        let mut work = Self { form, spec: example.text().into(), ..Self::default() };
        let examples = Spec::parse(work.name(), &work.spec)?.examples();
        work.input = examples.first().map_or("", |example| example.input()).into();
        Ok(work)
    }

    /// What reports call the spec.
    pub fn name(&self) -> &'static str {
        match self.form {
            Form::Ways => "spec.ways",
            Form::Toml => "spec.toml",
        }
    }

    pub fn input(&self) -> Input<'_> {
        self.input.as_str().into()
    }

    /// The options without the params.
    pub fn limits(&self) -> Options {
        Options::new().host(Arc::new(Browser::new(self.clone())))
    }

    pub fn open(&self) -> Result<Session, Error> {
        self.open_within(self.limits())
    }

    pub fn open_within(&self, limits: Options) -> Result<Session, Error> {
        let options = self.params.iter().fold(limits, |options, (name, value)| options.set(name, value));
        Session::open(Input::text(self.name(), &self.spec), &options)
    }
}
