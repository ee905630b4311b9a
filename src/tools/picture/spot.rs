//! One cell of a picture.

use serde_json::{Value, json};

use super::Count;
use crate::bind::puzzle::{Puzzle, Waypoints};
use crate::check::rules::Rule;
use crate::expr::{Cell, Env};

pub(super) struct Spot {
    pub cell: Cell,
    pub roles: Roles,
    /// The roles that get a mark: not those that every open cell has.
    pub marked: Roles,
    pub blocked: bool,
    /// This is `None` where no path arrives.
    pub count: Option<Count>,
    /// Whether the edge to the spot on the right, and to the one below, is blocked.
    pub walls: [bool; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Roles {
    pub start: bool,
    pub end: bool,
    pub stop: bool,
    pub waypoint: Option<Waypoint>,
}

#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub mandatory: bool,
    /// Its place in an ordered list, from 1.
    pub number: Option<usize>,
}

impl Spot {
    /// A test that fails on a cell does not mark it: whether a path gets there to meet the error is for `run` to say.
    pub fn new(puzzle: &Puzzle, cell: &[i64], env: &mut Env) -> Self {
        env.here[..cell.len()].copy_from_slice(cell);
        let mut holds = |rule: &Rule| env.holds(&rule.condition).unwrap_or(false);

        let waypoints = puzzle.waypoints.iter().filter_map(|waypoints| match waypoints {
            Waypoints::Unordered(rule) => holds(rule).then_some(Waypoint { mandatory: true, number: None }),
            Waypoints::Ordered { cells, mandatory, .. } => {
                cells.place(cell).map(|place| Waypoint { mandatory: *mandatory, number: Some(place + 1) })
            }
        });
        let waypoint = waypoints.min_by_key(|waypoint| waypoint.number.is_none());
        let start = puzzle.starts.iter().any(|start| holds(&start.cells));
        let end = (start || puzzle.rules.closed.is_none()) && puzzle.ends.iter().any(&mut holds);
        let roles = Roles { start, end, stop: puzzle.stops.iter().any(&mut holds), waypoint };

        let blocked = puzzle.blocks.iter().any(&mut holds);
        Self { cell: cell.to_vec(), roles, marked: roles, blocked, count: None, walls: [false; 2] }
    }

    /// A letter for each marked role, as in `SE` or `W2`.
    pub fn marks(&self) -> String {
        let Roles { start, end, stop, waypoint } = self.marked;
        let letters = [(start, 'S'), (end, 'E'), (stop, 'X')];
        let mut marks: String = letters.into_iter().filter_map(|(has, letter)| has.then_some(letter)).collect();
        if let Some(Waypoint { mandatory, number }) = waypoint {
            marks.push(if mandatory { 'W' } else { 'w' });
            marks.extend(number.map(|place| place.to_string()));
        }
        marks
    }

    pub fn to_json(&self) -> Value {
        let Roles { start, end, stop, waypoint } = self.roles;
        json!({
            "cell": Vec::from_iter(self.cell.iter().map(i64::to_string)),
            "count": self.count.as_ref().map(|count| &count.text),
            "best": self.count.as_ref().and_then(|count| count.best.as_ref()),
            "start": start,
            "end": end,
            "blocked": self.blocked,
            "stop": stop,
            "waypoint": waypoint.map(|waypoint| json!({"mandatory": waypoint.mandatory, "number": waypoint.number})),
            "wall_right": self.walls[0],
            "wall_below": self.walls[1],
        })
    }
}
