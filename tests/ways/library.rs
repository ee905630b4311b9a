//! The public API by itself: its host, its limits, and the tools that the command is built on.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use ways::{
    BuiltIn, ENGINES, Ending, Execution, Host, Input, Options, Progress, Report, Selection, Session, Size, Spec,
};

use crate::support::Folder;

const WALLS: &str = "param k = 1\nread n in 2..4\ngrid n by n\nmoves right, down\nblock (1, 2)\nprint count * k\n";

const BUSY_INPUT: &str = "repeat 1e6\ngrid 1 by 1\nmoves right\nassume sum([k % 3 for k in case..case + 1e6]) > 0";

/// Specs that would take far too long, each with the engine to force, or else the stage that takes the time.
const SLOW: [(&str, &str); 8] = [
    ("sweep", "grid 300000 by 300000\nmoves right, down\nblock where (row * col) % 97 == 5\nmod 1000003"),
    ("frontier", "grid 17 by 17\nmoves orthogonal\nno revisits"),
    ("search", "grid x in .., y in ..\nstart (0, 0)\nend anywhere\nmoves orthogonal\nno revisits\nlength 27"),
    ("graph", "grid x in 0..\nmoves 1\nend 10^10\ntrack t = 1 then (t * t + x) % 1000003\nrequire t > 1"),
    ("flood", "grid 3000 by 3000\nmoves orthogonal\nminimize path_sum((row * col) % 9 + 1)"),
    ("contract", "grid 300000 by 300000\nmoves right, down"),
    ("printing", "grid 1 by 1\nmoves right\nprint 7^11000000"),
    ("working out the constants", BUSY_INPUT),
];

/// How often a run may look at its host, once the slow part has begun, before it is stopped.
const READINGS: u64 = 8;

/// A host that keeps what it hears. Once the slow part has begun, its clock gains a second each time that it is read.
#[derive(Default)]
struct Recorder {
    slow_part: &'static str,
    cancels: bool,
    readings: AtomicU64,
    heard: Mutex<Vec<String>>,
}

impl Host for Recorder {
    fn now(&self) -> Option<Duration> {
        let is_slow = |stage: &String| match ENGINES.contains(&self.slow_part) {
            true => !["working out the constants", "planning"].contains(&stage.as_str()),
            false => stage == self.slow_part,
        };
        let has_begun = self.heard.lock().unwrap().iter().any(is_slow);
        Some(Duration::from_secs(self.readings.fetch_add(has_begun.into(), Relaxed)))
    }

    fn is_cancelled(&self) -> bool {
        self.cancels && self.readings.load(Relaxed) > READINGS
    }

    fn progress(&self, progress: &Progress) {
        self.heard.lock().unwrap().push(progress.stage.clone());
    }

    fn warning(&self, warning: &Report) {
        self.heard.lock().unwrap().push(warning.code().into());
    }
}

fn recorded(slow_part: &'static str, cancels: bool) -> Options {
    let options = Options::new().host(Arc::new(Recorder { slow_part, cancels, ..Recorder::default() }));
    if ENGINES.contains(&slow_part) { options.engine(slow_part) } else { options }
}

/// A host as a browser has it, with no clock and one thread.
struct Bare;

impl Host for Bare {
    fn now(&self) -> Option<Duration> {
        None
    }

    fn memory(&self) -> u64 {
        1 << 20
    }

    fn threads(&self) -> usize {
        1
    }
}

fn failure(text: &str, options: &Options) -> String {
    let error = Spec::parse("a.ways", text).unwrap().run("", options).err();
    error.map_or("an answer".into(), |error| error.reports()[0].code().into())
}

fn session(text: &str) -> Session {
    Session::open(Input::text("a.ways", text), &Options::new()).unwrap()
}

#[test]
fn the_timeout_holds_by_the_hosts_clock() {
    for (slow_part, text) in SLOW {
        let options = recorded(slow_part, false).timeout(Duration::from_secs(READINGS));
        assert_eq!(failure(text, &options), "ways::timeout", "{text}");
    }
}

#[test]
fn a_host_can_cancel_a_run() {
    for (slow_part, text) in SLOW {
        assert_eq!(failure(text, &recorded(slow_part, true)), "ways::cancelled", "{text}");
    }
}

#[test]
fn without_a_clock_the_timeout_counts_work() {
    let options = Options::new().host(Arc::new(Bare)).timeout(Duration::from_millis(20));
    assert_eq!(failure(BUSY_INPUT, &options.clone().max_memory(1 << 30)), "ways::timeout");
    assert_eq!(failure(BUSY_INPUT, &options), "ways::memory");
}

#[test]
fn a_host_hears_progress_and_warnings() {
    let host = Arc::new(Recorder::default());
    let spec = Spec::parse("a.ways", &format!("{WALLS}let spare = 1")).unwrap();
    let answer = spec.run("3", &Options::new().host(host.clone())).unwrap();
    assert_eq!((answer.to_string().as_str(), answer.warnings().len()), ("3\n", 1));

    let heard = host.heard.lock().unwrap();
    assert!(["reading the input", "ways::unused", "printing"].iter().all(|it| heard.contains(&it.to_string())));
}

#[test]
fn a_report_has_its_places() {
    let error = Spec::parse("a.ways", "# 길\r\ngrid 2 by 2\r\nmoves rihgt").unwrap_err();
    let place = error.reports()[0].places().next().unwrap();
    assert_eq!((place.file(), place.line(), place.column(), place.quoted()), ("a.ways", 3, 7, "rihgt"));
    assert_eq!((place.bytes(), error.exit_status()), (26..31, 1));
}

#[test]
fn a_caller_stops_the_lines_when_it_likes() {
    let (mut lines, endless) = (Vec::new(), session("repeat 1e18\ngrid case by 2\nmoves right, down"));
    let printed = endless.print("".into(), |items| {
        lines.push(items.join(" "));
        if lines.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(printed.is_ok() && lines == ["1", "2", "3"]);
}

#[test]
fn each_result_serialises_as_the_command_writes_it() {
    let (session, folder) = (session(WALLS), Folder::new().with("a.ways", WALLS).with("input", "3"));
    let command = |arguments: &[&str]| -> Vec<Value> {
        let run = folder.ways(&[&["--json"], arguments].concat());
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    fn with_reports(result: impl Serialize) -> [Value; 1] {
        let mut object = json!(result);
        object["reports"] = json!([]);
        [object]
    }

    assert_eq!(command(&["run", "a.ways", "input"]), [json!(session.answer("3".into()).unwrap())]);
    assert_eq!(command(&["show", "a.ways", "input"]), with_reports(session.show("3".into(), 1, None).unwrap()));
    assert_eq!(command(&["gen", "a.ways", "--seed", "4"]), with_reports(session.generate(Size::Small, 4).unwrap()));
    let question = |object: &Value| object["plans"][0]["recurrence"].clone();
    assert_eq!(question(&command(&["explain", "a.ways"])[0]), question(&json!(session.explain(None).unwrap())));
    let verdict = session.why("3".into(), 1, "(1,1) (1,2)").unwrap();
    assert_eq!(command(&["paths", "a.ways", "input", "--why", "(1,1) (1,2)"]), [json!(verdict)]);

    let mut lines = Vec::new();
    let mut keep = |line: Value| {
        lines.push(line);
        ControlFlow::Continue(())
    };
    session.paths("3".into(), 1, &Selection::First(2), |path| keep(json!(path))).unwrap();
    session.sequence("k", 1..=2, "3".into(), |term| keep(json!(term))).unwrap();
    let listed = command(&["paths", "a.ways", "input", "--limit", "2"]);
    assert_eq!((lines.len(), lines), (4, [listed, command(&["seq", "a.ways", "k=1..2", "input"])].concat()));
}

#[test]
fn stress_takes_any_function_as_its_program() {
    let session = Session::open(BuiltIn::find("lc-62").unwrap().to_input(), &Options::new()).unwrap();
    let always_one = |_: &str, _, _| {
        Ok(Execution { ending: Ending::Finished, output: "1".into(), errors: "".into(), time: Duration::ZERO })
    };
    let stress = session.stress(1, 50, Duration::from_secs(1), always_one).unwrap();
    assert_eq!((stress.to_string().as_str(), stress.failure().unwrap().exit_status()), ("2 2\n", 1));
}
