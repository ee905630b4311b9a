//! The options that several commands take.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::time::Duration;

use clap::{Args, ColorChoice, ValueEnum};

use crate::api::Options;

const MOST_THREADS: i64 = 1024;

#[derive(Args, Default)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct Shared {
    /// Replace a `param`; may be repeated
    #[arg(long, global = true, value_name = "NAME=EXPR")]
    pub set: Vec<String>,
    /// Write answers and reports as JSON on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Only warn of a value outside a `read`'s range, or a broken `assume`
    #[arg(long, global = true)]
    pub no_bounds: bool,
    /// Force an engine
    #[arg(long, global = true, value_name = "NAME")]
    pub engine: Option<String>,
    /// How many threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
    /// The most memory to take, as in 512M or 2G [default: three quarters of what there is]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<u64>,
    /// The most time to take, as in 500ms, 10s or 2m [default: none]
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Show no warnings and no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// When to use colours; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Color,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

impl From<Color> for ColorChoice {
    fn from(color: Color) -> Self {
        match color {
            Color::Auto => Self::Auto,
            Color::Always => Self::Always,
            Color::Never => Self::Never,
        }
    }
}

/// How someone's program is judged.
#[derive(Args)]
pub(super) struct Judging {
    /// For each run of a program
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = duration)]
    pub time_limit: Duration,
    #[command(flatten)]
    pub tolerance: Tolerance,
}

#[derive(Args, Clone, Copy)]
pub(super) struct Tolerance {
    /// The absolute or relative error that a decimal answer may have, as in 1e-6 [default: none]
    #[arg(long, value_name = "E", value_parser = tolerance)]
    tolerance: Option<f64>,
}

impl Tolerance {
    pub fn apply(self, options: Options) -> Options {
        self.tolerance.into_iter().fold(options, Options::tolerance)
    }
}

impl Shared {
    /// Enough of a command line that clap has not accepted to answer it in the form it asks for.
    pub fn despite_a_mistake(arguments: &[OsString]) -> Self {
        let words: Vec<_> =
            arguments.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--").collect();
        let choice = |at: usize| match words[at] {
            "--color" => words.get(at + 1).copied(),
            word => word.strip_prefix("--color="),
        };
        let color = (0..words.len()).rev().find_map(choice).and_then(|choice| Color::from_str(choice, false).ok());
        Self { json: words.contains(&"--json"), color: color.unwrap_or_default(), ..Self::default() }
    }

    /// The limits alone, for work that no `param` or engine bears on.
    pub fn limits(&self) -> Options {
        let mut options = Options::new();
        if let Some(threads) = self.threads {
            options = options.threads(threads.into());
        }
        if let Some(timeout) = self.timeout {
            options = options.timeout(timeout);
        }
        if let Some(bytes) = self.max_memory {
            options = options.max_memory(bytes);
        }
        options
    }

    /// All these options, as the library takes them.
    pub fn for_the_library(&self) -> Options {
        let mut options = self.set.iter().fold(self.limits(), |options, setting| options.setting(setting));
        if let Some(engine) = &self.engine {
            options = options.engine(engine);
        }
        if self.no_bounds { options.no_bounds() } else { options }
    }

    /// Whether to write colours to this stream.
    pub fn colors(&self, stream: impl IsTerminal) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        match self.color {
            Color::Auto => stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb",
            choice => choice == Color::Always,
        }
    }
}

/// A positive number, and its unit in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let value = number.trim().parse().ok().filter(|value: &f64| *value > 0.0)?;
    Some((value, text[number.len()..].to_lowercase()))
}

fn size(text: &str) -> Result<u64, &'static str> {
    let bytes = quantity(text).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix)?;
        Some((number * 1024_f64.powi(power as i32)) as u64)
    });
    bytes.ok_or("expected a positive number and one of K, M, G or T, as in `512M` or `2G`")
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let is_sound = |tolerance: &f64| tolerance.is_finite() && tolerance.is_sign_positive();
    text.parse().ok().filter(is_sound).ok_or("expected a number that is not negative, as in `1e-6`")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let time = quantity(text).and_then(|(number, unit)| {
        let seconds = match unit.as_str() {
            "ms" => 0.001,
            "" | "s" | "sec" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        Duration::try_from_secs_f64(number * seconds).ok()
    });
    time.ok_or("expected a positive number and one of ms, s, m or h, as in `500ms` or `10s`")
}
