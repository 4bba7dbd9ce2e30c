//! A file as rows to learn from.

use std::collections::BTreeSet;

use anfis_core::{Locate, Result, check, ensure, error};
use anfis_table::{Cells, Encoding, Gaps, Lags, Note, Objection, Schema, Selection, Table, find_name};
use anfis_typing::{Content, roles};

use crate::batch::Wanted;
use crate::inputs::Needs;
use crate::{Columns, FileTable, Renames, Targets, Task, WholeFile, order};

impl WholeFile {
    /// Chooses the columns, and learns their encodings.
    ///
    /// # Errors
    /// If a column is absent or cannot do its job, or a cell is mistyped.
    pub fn to_learn_from(&self, columns: &Columns, notes: &mut Vec<Note>) -> Result<FileTable> {
        self.require_rows()?;
        let layout = self.layout();
        let mut places = layout.places(&columns.targets)?;
        if places.is_empty() {
            places.clone_from(&layout.declared.targets);
        }
        if places.is_empty() {
            places.push(self.last_usable(notes)?);
        }
        let categorical =
            [layout.places(&columns.categorical)?, layout.declared.categorical.clone()].concat();
        let is_series = columns.lags.is_some();
        let order = is_series.then(|| order::of(&self.batch, &self.survey, &places, notes)).transpose()?;
        let (targets, classes) = self.targets(columns, &places, &categorical, notes)?;

        let clock = order.as_ref().and_then(|order| order.clock).filter(|_| columns.inputs.is_empty());
        let group = columns.group.as_ref().map(|name| self.group_column(name)).transpose()?;
        let taken: Vec<usize> = places.iter().copied().chain(clock).collect();
        let exclude: Vec<String> = columns
            .exclude
            .iter()
            .chain(columns.group.iter().filter(|_| columns.inputs.is_empty()))
            .cloned()
            .collect();
        let keeps_declared_roles = columns.inputs.is_empty() && columns.targets.is_empty();
        let declared: Vec<String> =
            layout.declared.inputs.iter().map(|&place| layout.names[place].clone()).collect();
        let needs = Needs {
            inputs: if keeps_declared_roles { &declared } else { &columns.inputs },
            exclude: &exclude,
            taken: &taken,
            categorical: Some(&categorical),
            has_others: is_series,
            targets: &targets,
        };
        let earlier_notes = notes.len();
        let inputs = self.inputs(&needs, notes)?;
        let name = |place: &usize| layout.names[*place].clone();
        let selection = Selection {
            targets: places.iter().map(name).collect(),
            inputs: inputs.iter().map(|(place, _)| name(place)).collect(),
            classes,
            series: columns.lags.clone(),
        };
        let placed = inputs.into_iter().chain(places.into_iter().zip(targets));
        let mut table = Table::from_columns(placed.map(|(place, cells)| (name(&place), cells)))?;
        let order = order.map(|order| order.rows);
        if let Some(rows) = &order {
            table = table.select(rows);
        }
        let schema = Schema::learn(&table, &selection)?
            .with_file_columns(layout.names.clone())
            .with_missing_marks(layout.reading.typing.missing.clone());
        notes.extend(Gaps::of(&table, &schema).notes(&schema));
        let used: Vec<usize> = layout
            .places(&columns.exclude)?
            .into_iter()
            .chain(categorical)
            .chain(layout.places(&selection.inputs)?)
            .chain(layout.places(&selection.targets)?)
            .collect();
        let moments = if is_series {
            None
        } else {
            order::moments(&self.batch, &self.survey, &used)?
                .or_else(|| roles::calendar(&table, &selection.inputs))
        };
        let groups = match group {
            Some(cells) => Some(roles::groups(&cells)),
            None if is_series => None,
            None => {
                let left_out = self.identifiers(&notes[earlier_notes..])?;
                roles::repeated(&left_out, &table, &selection.targets, moments.is_some(), notes)
            }
        };
        Ok(FileTable { moments, groups, order, ..FileTable::new(table, schema) })
    }

    fn group_column(&self, name: &str) -> Result<Cells> {
        let places = self.layout().places(&[name.to_owned()])?;
        check::setting("group", name, places.len() == 1, "one column")?;
        let cells = self.batch.columns(&self.survey, &[Wanted::text(places[0])])?.remove(0);
        Ok(self.batch.unified(places[0], cells, &mut Vec::new()))
    }

    /// The columns that these notes leave out as identifiers.
    fn identifiers(&self, notes: &[Note]) -> Result<Vec<(String, Cells)>> {
        let left_out = notes.iter().find_map(|note| match note {
            Note::LeftOut(columns) => Some(columns),
            _ => None,
        });
        let mut identifiers = Vec::new();
        for (name, _) in left_out.into_iter().flatten().filter(|(_, why)| *why == Objection::Identifiers) {
            let place = find_name(&self.layout().names, name)?;
            let wanted = if self.survey.evidence(place).has_words() {
                Wanted::text(place)
            } else {
                Wanted::numbers(place)
            };
            identifiers.push((name.clone(), self.batch.columns(&self.survey, &[wanted])?.remove(0)));
        }
        Ok(identifiers)
    }

    /// The rows to train a model with this schema further: under its own columns where the file has
    /// those, and otherwise chosen as usual.
    ///
    /// # Errors
    /// As [`to_learn_from`](Self::to_learn_from).
    pub fn to_continue(
        &self,
        schema: &Schema,
        columns: &Columns,
        notes: &mut Vec<Note>,
    ) -> Result<FileTable> {
        let layout = self.layout();
        let own = schema.clone().with_indicators_from(&layout.names);
        let mut candidates = vec![columns.targets.clone()];
        // The target may have another name, if it comes last.
        let last = &layout.names[layout.names.len().saturating_sub(own.target().columns().len())..];
        let last_is_free = !last.iter().any(|name| own.columns().contains(&name.as_str()));
        if columns.targets.is_empty() && layout.has_header && last_is_free {
            candidates.push(last.to_vec());
        }
        let keeps_columns = self.agrees_with(&own, columns)?;
        for targets in candidates.into_iter().filter(|_| keeps_columns) {
            let renames = Renames { targets, ..Renames::default() };
            if self.has_columns_of(&own, &renames) {
                return self.for_schema(&own, &renames, Targets::Wanted, notes);
            }
        }
        let task = columns.task.or(own.target().classes().is_none().then_some(Task::Regression));
        let read = self.to_learn_from(&Columns { task, ..columns.clone() }, notes)?;
        let names = |schema: &Schema| schema.columns().into_iter().map(str::to_owned).collect();
        notes.push(Note::Renamed { columns: names(&read.schema), inputs: names(&own) });
        Ok(read)
    }

    /// Whether a schema already reads the file as `columns` asks.
    fn agrees_with(&self, schema: &Schema, columns: &Columns) -> Result<bool> {
        let layout = self.layout();
        let encodings = |lists: &[String]| -> Result<Vec<&Encoding>> {
            let places = layout.places(lists)?;
            Ok(places.into_iter().filter_map(|place| schema.encoding_of(&layout.names[place])).collect())
        };
        let own_lags: BTreeSet<usize> = schema
            .sources()
            .iter()
            .filter(|source| schema.target().columns().contains(&source.name))
            .filter_map(|source| source.lag)
            .collect();
        let same_lags = |series: &Lags| {
            series.horizon == schema.horizon()
                && series.lags.iter().copied().collect::<BTreeSet<_>>() == own_lags
        };
        let inputs: BTreeSet<&str> =
            layout.places(&columns.inputs)?.iter().map(|&place| layout.names[place].as_str()).collect();
        Ok((inputs.is_empty() || inputs == schema.columns().into_iter().collect())
            && columns.group.is_none()
            && encodings(&columns.exclude)?.is_empty()
            && encodings(&columns.categorical)?.iter().all(|it| matches!(it, Encoding::Categories { .. }))
            && columns
                .task
                .is_none_or(|task| (task == Task::Classification) == schema.target().classes().is_some())
            && columns.lags.as_ref().is_none_or(same_lags))
    }

    /// The targets' cells, and whether they are classes.
    fn targets(
        &self,
        columns: &Columns,
        places: &[usize],
        categorical: &[usize],
        notes: &mut Vec<Note>,
    ) -> Result<(Vec<Cells>, bool)> {
        let Self { batch, survey } = self;
        for &place in places {
            let name = &self.layout().names[place];
            ensure!(survey.content(place) != Content::Empty, Column, "the target {name:?} has no values");
            let is_dates =
                survey.content(place) == Content::Dates && columns.task != Some(Task::Classification);
            ensure!(!is_dates, Column, "the target {name:?} holds dates");
        }
        let first = places[0];
        let name = &self.layout().names[first];
        let task = columns.task.or((places.len() > 1 || columns.lags.is_some()).then_some(Task::Regression));
        ensure!(
            places.len() == 1 || task == Some(Task::Regression),
            Incompatible,
            "classification takes one target, not {}",
            places.len()
        );
        // Even codes of classes are read as numbers first, so that a mistyped one is an error.
        if task == Some(Task::Regression)
            || (matches!(survey.content(first), Content::Numbers | Content::Times)
                && !categorical.contains(&first))
        {
            let numbers =
                batch.columns(survey, &places.iter().copied().map(Wanted::numbers).collect::<Vec<_>>())?;
            let guess = || matches!(&numbers[0], Cells::Numbers(values) if roles::are_classes(name, values));
            if !task.map_or_else(guess, |task| task == Task::Classification) {
                return Ok((numbers, false));
            }
        }
        let labels = batch.unified(first, batch.columns(survey, &[Wanted::text(first)])?.remove(0), notes);
        let different = labels.labels().levels().len();
        if task.is_none() && roles::is_free_text(&labels.labels()) {
            let rows = survey.rows();
            let refusal = error!(
                Column,
                "the target {name:?} has {different} different labels in {rows} rows, like names or free text"
            );
            return Err(refusal.advising("choose another with `targets`, or give `task` classification"));
        }
        if different <= 1 {
            let refusal = error!(
                Column,
                "the target {name:?} has only one label; if blanks mean another, write that in"
            );
            return Err(refusal.advising("choose another with `targets`"));
        }
        Ok((vec![labels], true))
    }

    /// The default target.
    fn last_usable(&self, notes: &mut Vec<Note>) -> Result<usize> {
        let names = &self.layout().names;
        let usable = |&place: &usize| match self.survey.content(place) {
            _ if self.survey.is_sparse(place) => false,
            Content::Text => !roles::is_named_remarks(&names[place]),
            content => content == Content::Numbers,
        };
        let place = (0..names.len()).rfind(usable);
        let place = place.ok_or_else(|| error!(Column, "no column holds numbers or labels"))?;
        if place + 1 < names.len() {
            notes.push(Note::EarlierTarget(names[place].clone()));
        }
        Ok(place)
    }
}
