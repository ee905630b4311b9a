//! Replaced `param`s, from `--set` or from an example's `with`.

use super::checker::Checker;
use super::declarations::Meaning;
use super::model::Model;
use super::types::{common, describe};
use crate::diagnostic::{Class, Code, Diagnostic, Span, nearest};
use crate::expr::Type;
use crate::host::Budget;
use crate::syntax::tree::{Example, Name, Spec, Term};

/// Checks again, with the settings, a spec that is sound as `written`. Every error has a label on a setting.
pub(super) fn apply(
    spec: &Spec,
    written: Checker,
    settings: &[(Name, Term)],
    budget: &Budget,
) -> Result<Model, Vec<Diagnostic>> {
    let written_types = written.names.param_types();
    let params: Vec<_> = written_types.iter().map(|(name, _)| name.text.as_str()).collect();
    let unknown = settings.iter().filter(|(name, _)| !params.contains(&name.text.as_str()));
    let errors: Vec<_> = unknown.map(|(name, _)| no_such_param(name, &params)).collect();
    if !errors.is_empty() {
        return Err(errors);
    }

    let checker = Checker::check(spec, settings, budget, false);
    let errors = misfits(&written_types, &checker.names.param_types(), settings);
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut model = checker
        .into_model()
        .map_err(|errors| errors.into_iter().map(|error| blame(error, settings)).collect::<Vec<_>>())?;

    // A name that only a replaced value uses is still of use.
    let is_unused = |warning: &Diagnostic| warning.code == Code::Unused;
    model.warnings.retain(|warning| !is_unused(warning));
    model.warnings.extend(written.model.warnings.into_iter().filter(is_unused));
    Ok(model)
}

fn misfits(written: &[(Name, Type)], replaced: &[(Name, Type)], settings: &[(Name, Term)]) -> Vec<Diagnostic> {
    let misfit = |((name, old), (_, new)): (&(Name, Type), &(Name, Type))| {
        let (_, term) = settings.iter().rfind(|(setting, _)| setting.text == name.text)?;
        let mixes_truth = (*old == Type::Truth) != (*new == Type::Truth) && *new != Type::Unknown;
        (mixes_truth || common(old, new).is_none()).then(|| {
            let (old, new) = (describe(old), describe(new));
            Diagnostic::new(Code::Type, format!("the `param` `{}` is {old}, and cannot become {new}", name.text))
                .at(term.span, format!("this is {new}"))
                .at(name.span, format!("declared as {old}"))
                .help(format!("give it {old}"))
        })
    };
    written.iter().zip(replaced).filter_map(misfit).collect()
}

fn blame(error: Diagnostic, settings: &[(Name, Term)]) -> Diagnostic {
    let within = |span: Span, term: &Term| span.source == term.span.source && term.span.to(span) == term.span;
    let on_a_setting =
        |span: Span| settings.iter().any(|(_, term)| within(span, term) && span.start >= term.span.start);
    if error.code.class() == Class::Limit || error.labels.iter().any(|label| on_a_setting(label.span)) {
        return error;
    }
    settings
        .iter()
        .fold(error, |error, (name, term)| error.at(term.span, format!("with this value of `{}`", name.text)))
}

fn no_such_param(name: &Name, params: &[&str]) -> Diagnostic {
    let text = &name.text;
    let meant = nearest(text, params.iter().copied());
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if params.is_empty() => format!("only a `param` can be replaced: declare it as `param {text} = …`"),
        None => {
            format!("only a `param` can be replaced; this spec has `{}`", params[..params.len().min(8)].join("`, `"))
        }
    };
    Diagnostic::new(Code::UnknownName, format!("this spec has no `param` called `{text}`"))
        .at(name.span, "not a `param`")
        .help(help)
        .write(meant)
}

impl Checker<'_> {
    pub fn check_example(&mut self, example: &Example) {
        let is_param = |meaning| matches!(meaning, Meaning::Param(_));
        for (name, _) in &example.settings {
            if !self.is_broken(&name.text) && !self.names.get(&name.text).is_some_and(|known| is_param(known.meaning)) {
                let params = if self.may_suggest() { self.names.of_kind(is_param) } else { Vec::new() };
                self.report(no_such_param(name, &params));
            }
        }
    }
}
