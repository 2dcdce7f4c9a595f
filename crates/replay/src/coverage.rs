//! Which parts of the minds run in a sweep, and how often.

use crate::stretch::part_key;
use mindwright_core::explain::{Detail, Wants};
use mindwright_core::{Diagnostic, Diagnostics, Location, Map};
use mindwright_lab::{Playtest, Surveyed, csv_cell};
use mindwright_sim::Game;
use serde::Serialize;
use std::sync::atomic::Ordering::Relaxed;

/// The id and kind of the row that counts all that is in no outline.
const LEARNT: &str = "learnt";

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Coverage {
    /// A series counts as one.
    pub games: u64,
    /// In the order that the sweep meets the minds, and then of their sources.
    pub parts: Vec<Covered>,
    /// Indexes into `parts`.
    pub never: Vec<usize>,
    /// The others, those that ran most first.
    pub most: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Covered {
    pub role: String,
    /// The file of the role's main mind.
    pub mind: String,
    pub layer: String,
    pub id: String,
    pub kind: &'static str,
    pub label: String,
    pub at: Option<Location>,
    pub runs: u64,
    /// How many games it ran in, of those that its mind was cast in.
    pub games: u64,
    pub of_games: u64,
}

/// The rows of one setup.
#[derive(Default)]
struct Sheet {
    games: u64,
    rows: Vec<Covered>,
    /// By role and the part's key.
    places: Map<(usize, u64), usize>,
    /// By role.
    learnt: Vec<usize>,
}

impl Sheet {
    fn new(game: &Game, minds: &Map<String, String>) -> Sheet {
        let mut sheet = Sheet::default();
        for (index, role) in game.interface().roles.iter().enumerate() {
            let mind = minds.get(&role.name).cloned().unwrap_or_default();
            let blank = Covered { role: role.name.clone(), mind, ..Covered::default() };
            for layer in game.outline(index).layers {
                for part in layer.parts {
                    sheet.places.insert((index, part_key(&layer.name, &part.id)), sheet.rows.len());
                    let (layer, id, kind, label, at) = (layer.name.clone(), part.id, part.kind, part.label, part.at);
                    sheet.rows.push(Covered { layer, id, kind, label, at, ..blank.clone() });
                }
            }
            sheet.learnt.push(sheet.rows.len());
            sheet.rows.push(Covered {
                id: format!("({LEARNT})"),
                kind: LEARNT,
                label: "all that it learnt".into(),
                ..blank
            });
        }
        sheet
    }
}

fn play(sheets: &mut Map<u128, Sheet>, Surveyed { mut game, fingerprint, minds, stop }: Surveyed<'_>) {
    let sheet = sheets.entry(fingerprint).or_insert_with(|| Sheet::new(&game, minds));
    let (mut runs, mut goes_on) = (vec![0; sheet.rows.len()], true);
    game.start_observing(Wants::notes(Detail::Notes), None);
    while goes_on && !stop.load(Relaxed) {
        goes_on = game.step();
        for thought in game.take_thoughts() {
            for key in thought.trace.notes.iter().filter_map(|note| Some(part_key(&note.layer, note.part_run()?))) {
                runs[*sheet.places.get(&(thought.role, key)).unwrap_or(&sheet.learnt[thought.role])] += 1;
            }
        }
    }
    sheet.games += 1;
    for (row, runs) in sheet.rows.iter_mut().zip(runs) {
        (row.runs, row.games) = (row.runs + runs, row.games + u64::from(runs > 0));
    }
}

/// Plays a playtest's sweep with its runs, seed, threads, progress and stop flag, and writes nothing.
pub fn coverage(playtest: Playtest<'_>) -> Result<Coverage, Diagnostics> {
    if playtest.scenario().is_experiment() {
        return Err(Diagnostic::error("an experiment holds its own subjects, so it has no minds to cover").into());
    }
    let (mut games, mut rows) = (0, Map::<_, Covered>::default());
    playtest.survey(play, |sheets: Map<u128, Sheet>| {
        for sheet in sheets.into_values() {
            games += sheet.games;
            for row in sheet.rows {
                let file = row.at.as_ref().map(|at| at.file.clone());
                let key = (row.role.clone(), row.mind.clone(), row.layer.clone(), file, row.id.clone());
                let (runs, games) = (row.runs, row.games);
                let sum = rows.entry(key).or_insert(Covered { runs: 0, games: 0, ..row });
                (sum.runs, sum.games, sum.of_games) = (sum.runs + runs, sum.games + games, sum.of_games + sheet.games);
            }
        }
    })?;
    let parts = Vec::from_iter(rows.into_values().filter(|row| row.runs > 0 || row.kind != LEARNT));
    let (never, mut most): (Vec<usize>, Vec<usize>) = (0..parts.len()).partition(|at| parts[*at].runs == 0);
    most.sort_by_key(|at| std::cmp::Reverse(parts[*at].runs));
    Ok(Coverage { games, parts, never, most })
}

impl Coverage {
    pub fn to_csv(&self) -> String {
        let mut text = "role,mind,layer,part,kind,file,line,runs,games,of_games\n".to_owned();
        for Covered { role, mind, layer, id, kind, at, runs, games, of_games, .. } in &self.parts {
            let (file, line) = at.as_ref().map_or(("", String::new()), |at| (&*at.file, at.line.to_string()));
            let words = [role.as_str(), mind, layer, id, kind, file].map(csv_cell).join(",");
            text += &format!("{words},{line},{runs},{games},{of_games}\n");
        }
        text
    }
}
