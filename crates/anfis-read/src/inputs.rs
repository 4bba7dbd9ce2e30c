//! Choosing and reading the input columns.

use anfis_core::{Error, Fault, Locate, Result, error};
use anfis_table::{Cells, Note, Objection};
use anfis_typing::Content;
use anfis_typing::roles::{self, Role};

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
    /// The cells of the targets, if there are any.
    pub targets: &'a [Cells],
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
                    let refusal =
                        error!(Column, "column {:?} holds {objection}, and cannot be an input", names[place]);
                    return Err(match objection {
                        Objection::Dates => {
                            refusal.advising("to follow a trend, add a column that counts the days")
                        }
                        _ => refusal,
                    });
                }
                Some(objection) => left_out.push((place, objection)),
                None => {
                    wanted.push(self.wanted(place, needs)?);
                }
            }
        }

        let mut judged = Vec::new();
        let columns = self
            .batch
            .columns(&self.survey, &wanted)
            .map_err(|cause| with_categories_offered(cause, needs))?;
        for (&Wanted { place, .. }, cells) in wanted.iter().zip(columns) {
            let is_guess = !needs.are_chosen() && !needs.as_text(place);
            let role = if is_guess { roles::role(&names[place], &cells, needs.targets) } else { Role::Input };
            judged.push((place, role, cells));
        }
        // Where nothing else varies, a count is the variable, as in a plot of y against 1, 2, 3.
        let has_better =
            needs.has_others || judged.iter().any(|(_, role, cells)| *role == Role::Input && varies(cells));
        let mut inputs = Vec::new();
        for (place, role, cells) in judged {
            match role {
                Role::Doubtful | Role::LeftOut(Objection::RowNumbers) if !has_better => {
                    inputs.push((place, cells))
                }
                Role::Input => inputs.push((place, cells)),
                Role::LeftOut(objection) => left_out.push((place, objection)),
                // The order of a series is meant, and its lags stand in for a count of its rows.
                Role::Doubtful if needs.has_others => left_out.push((place, Objection::RowNumbers)),
                Role::Doubtful => {
                    let refusal =
                        error!(Ambiguous, "it follows the order of the rows, and so does the target");
                    let advice = "if it only numbers the rows, give it to `exclude`; if it is a cause, \
                     list it in `inputs`";
                    return Err(refusal
                        .in_file(&self.layout().file)
                        .in_column(&names[place])
                        .advising(advice));
                }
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

    fn wanted(&self, place: usize, needs: &Needs) -> Result<Wanted> {
        if needs.as_text(place) || self.survey.content(place) == Content::Text {
            return Ok(Wanted::text(place));
        }
        let layout = self.layout();
        let may_be_codes = needs.categorical.is_some() && layout.reading.typing.decimal.is_none();
        if let Some((one, other)) = self.survey.evidence(place).twin_codes().filter(|_| may_be_codes) {
            let refusal = error!(Ambiguous, "{one:?} and {other:?} are one number, or two codes");
            let advice = "list the column in `categorical` for codes, or give `decimal` point for numbers";
            return Err(refusal.in_file(&layout.file).in_column(&layout.names[place]).advising(advice));
        }
        Ok(Wanted::numbers(place))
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
            _ if is_guess && self.layout().declared.categorical.contains(&place) => Some(Objection::Text),
            Content::Numbers if is_guess && is_named_id() && self.survey.evidence(place).has_words() => {
                Some(Objection::Identifiers)
            }
            _ => None,
        }
    }
}

/// A word among numbers may mean that they are all codes.
fn with_categories_offered(cause: Error, needs: &Needs) -> Error {
    let is_word = cause.fault().and_then(Fault::advice).is_some_and(|advice| advice.ends_with("`missing`"));
    if is_word && needs.categorical.is_some() {
        return cause.advising("correct it, or name it in `missing`, or list the column in `categorical`");
    }
    cause
}

fn varies(cells: &Cells) -> bool {
    match cells {
        Cells::Numbers(values) => values.windows(2).any(|pair| pair[0] != pair[1]),
        Cells::Text(labels) => labels.levels().len() > 1,
    }
}
