//! Choosing and reading the input columns.

use anfis_core::{Locate, Result, error};
use anfis_table::{Cells, Note, Objection};
use anfis_typing::{Content, roles};

use crate::WholeFile;
use crate::batch::Wanted;

/// What the user and the method say of the inputs.
#[derive(Default)]
pub struct Needs<'a> {
    /// The columns asked for, if any were.
    pub inputs: &'a [String],
    pub exclude: &'a [String],
    /// Columns that have another job.
    pub taken: &'a [usize],
    /// Columns to read as text, whatever they hold. `None` if text is no use at all.
    pub categorical: Option<&'a [usize]>,
    /// Whether there are inputs besides these, as in a series.
    pub has_others: bool,
}

impl Needs<'_> {
    fn are_chosen(&self) -> bool {
        !self.inputs.is_empty()
    }

    fn as_text(&self, place: usize) -> bool {
        self.categorical.is_some_and(|all| all.contains(&place))
    }
}

impl WholeFile {
    /// The inputs with their places.
    pub(crate) fn inputs(&self, needs: &Needs, notes: &mut Vec<Note>) -> Result<Vec<(usize, Cells)>> {
        let names = &self.layout().names;
        let mut wanted = Vec::new();
        let mut left_out = Vec::new();
        for place in self.candidates(needs)? {
            match self.objection_before_reading(place, needs) {
                Some(objection) if needs.are_chosen() => {
                    return Err(error!(
                        Column,
                        "column {:?} holds {objection}, and cannot be an input", names[place]
                    ));
                }
                Some(objection) => left_out.push((place, objection)),
                None => {
                    let numeric = self.survey.content(place) == Content::Numbers && !needs.as_text(place);
                    wanted.push(Wanted { place, numeric });
                }
            }
        }

        let mut judged = Vec::new();
        for (&Wanted { place, .. }, cells) in wanted.iter().zip(self.batch.columns(&self.survey, &wanted)?) {
            let is_guess = !needs.are_chosen() && !needs.as_text(place);
            judged.push((place, roles::objection(&names[place], &cells).filter(|_| is_guess), cells));
        }
        // Where nothing else varies, a count is the variable, as in a plot of y against 1, 2, 3.
        let has_better = needs.has_others
            || judged.iter().any(|(_, objection, cells)| objection.is_none() && varies(cells));
        let mut inputs = Vec::new();
        for (place, objection, cells) in judged {
            match objection.filter(|&objection| has_better || objection != Objection::RowNumbers) {
                Some(objection) => left_out.push((place, objection)),
                None => inputs.push((place, cells)),
            }
        }

        if !left_out.is_empty() {
            left_out.sort_unstable();
            notes.push(Note::LeftOut(
                left_out.into_iter().map(|(place, why)| (names[place].clone(), why)).collect(),
            ));
        }
        if inputs.is_empty() && !needs.has_others {
            let refusal =
                error!(Column, "there is no column to use as an input").in_file(&self.layout().file);
            return Err(refusal.advising("for a series, give `lags`"));
        }
        Ok(inputs
            .into_iter()
            .map(|(place, cells)| (place, self.batch.unified(place, cells, notes)))
            .collect())
    }

    /// The columns asked for, or else all, without those that are taken or excluded.
    fn candidates(&self, needs: &Needs) -> Result<Vec<usize>> {
        let layout = self.layout();
        let excluded = layout.places(needs.exclude)?;
        let mut places = layout.places(needs.inputs)?;
        if let Some(&both) = places.iter().find(|place| !needs.has_others && needs.taken.contains(place)) {
            let refusal = error!(Column, "column {:?} is both an input and the target", layout.names[both]);
            return Err(refusal.advising("name another with `targets`"));
        }
        if !needs.are_chosen() {
            places = (0..layout.names.len()).collect();
        }
        places.retain(|place| !needs.taken.contains(place) && !excluded.contains(place));
        Ok(places)
    }

    /// What the survey alone has against a column.
    fn objection_before_reading(&self, place: usize, needs: &Needs) -> Option<Objection> {
        let is_guess = !needs.are_chosen();
        let is_named_id = || roles::is_named_id(&self.layout().names[place]);
        match self.survey.content(place) {
            Content::Empty => Some(Objection::Empty),
            _ if needs.as_text(place) => None,
            _ if is_guess && self.survey.is_sparse(place) => Some(Objection::Sparse),
            Content::Dates => Some(Objection::Dates),
            Content::Text if needs.categorical.is_none() => Some(Objection::Text),
            Content::Numbers if is_guess && is_named_id() && self.survey.has_words(place) => {
                Some(Objection::Identifiers)
            }
            _ => None,
        }
    }
}

fn varies(cells: &Cells) -> bool {
    match cells {
        Cells::Numbers(values) => values.windows(2).any(|pair| pair[0] != pair[1]),
        Cells::Text(labels) => labels.levels().len() > 1,
    }
}
