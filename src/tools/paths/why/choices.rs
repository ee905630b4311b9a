//! The values that tracks may begin with on a start cell, in every combination.

use std::sync::Arc;

use crate::check::rules::{Fact, FactKind};
use crate::diagnostic::Fallible;
use crate::expr::{Env, List, Value};

pub(super) struct Choices<'a> {
    /// Each track that has a choice, with its list.
    tracks: Vec<(&'a Fact, Arc<List>)>,
    /// The next combination, as a place in each list; `None` after the last.
    places: Option<Vec<u128>>,
}

impl<'a> Choices<'a> {
    /// The choices on the cell where `env` stands. The lists after an empty one are not evaluated.
    pub fn new(facts: &'a [Fact], env: &mut Env) -> Fallible<Self> {
        let mut tracks = Vec::new();
        for fact in facts {
            let FactKind::Track { first, is_choice: true, .. } = &fact.kind else { continue };
            let list = env.list(first)?;
            env.run_through(list.len(), first.span)?;
            if tracks.push_mut((fact, list)).1.len() == 0 {
                return Ok(Self { tracks, places: None });
            }
        }
        Ok(Self { places: Some(vec![0; tracks.len()]), tracks })
    }

    /// The track whose list is empty, which leaves no combination.
    pub fn empty_track(&self) -> Option<&'a Fact> {
        self.tracks.last().filter(|(_, list)| list.len() == 0).map(|(track, _)| *track)
    }

    /// One value for each of the tracks, in their order.
    pub fn next_choice(&mut self) -> Option<Vec<Value>> {
        let mut places = self.places.take()?;
        let chosen = self.tracks.iter().zip(&places).map(|((_, list), place)| list.get(*place)).collect();
        if let Some(track) = (0..places.len()).rfind(|track| places[*track] + 1 < self.tracks[*track].1.len()) {
            places[track] += 1;
            places[track + 1..].fill(0);
            self.places = Some(places);
        }
        Some(chosen)
    }
}
