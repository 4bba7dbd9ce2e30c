//! Each row's cluster and memberships, as `cluster` and `predict` write them.

use std::io::Write;

use anfis::cluster::Clusters;
use anfis::{Matrix, Points};
use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use crate::output::{self, Csv};
use crate::terminal;

/// About this many memberships are held at a time by each thread.
const PART_CELLS: usize = 100_000;

/// A row's cluster, and its place among some memberships.
type Answer = (Value, usize);

pub struct Assignments<'a> {
    clusters: &'a Clusters,
    points: &'a Points,
    pub labels: Vec<Option<usize>>,
    /// A row without a label is an outlier, unless it has nothing to compare.
    are_outliers: Vec<bool>,
}

impl<'a> Assignments<'a> {
    pub fn new(clusters: &'a Clusters, points: &'a Points) -> Result<Self> {
        let (labels, compared) = (clusters.assign(&points.rows)?, clusters.compared(&points.rows));
        let is_outlier =
            |(label, gaps): (&Option<usize>, usize)| label.is_none() && gaps < compared.columns();
        let are_outliers = labels.iter().zip(compared.gaps_per_row()).map(is_outlier).collect();
        Ok(Self { clusters, points, labels, are_outliers })
    }

    /// How many rows are outliers, if the method finds any.
    pub fn outliers(&self) -> Option<usize> {
        let finds_any = matches!(self.clusters, Clusters::CMeans(fuzzy) if fuzzy.noise_distance().is_some());
        finds_any.then(|| self.are_outliers.iter().filter(|&&is| is).count())
    }

    fn header(&self) -> Vec<String> {
        let memberships = (1..=self.clusters.centers().rows()).map(|it| format!("membership_{it}"));
        let own: Vec<String> = ["cluster".to_owned()].into_iter().chain(memberships).collect();
        [output::kept_names(self.points.kept.names(), &own), own].concat()
    }

    /// Some of the file's rows. One that has nothing to compare gets no answer.
    fn part(&self, lines: &[usize]) -> Result<(Vec<Option<Answer>>, Matrix)> {
        let mut rows = Vec::new();
        let mut answer = |line: usize| {
            let row = self.points.places[line]?;
            let label = self.labels[row].map(|label| json!(label + 1));
            let label = label.or_else(|| self.are_outliers[row].then(|| json!("outlier")))?;
            rows.push(row);
            Some((label, rows.len() - 1))
        };
        let answers = lines.iter().map(|&line| answer(line)).collect();
        Ok((answers, self.clusters.memberships(&self.points.rows.select_rows(&rows)?)?))
    }

    /// One line for each of the file's rows.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let count = self.clusters.centers().rows();
        let mut header = Csv::new();
        header.text_row(self.header());
        out.write_all(&header.finish())?;
        let kept = output::columns_of(&self.points.kept)?;
        let text = |lines: &[usize]| {
            let (answers, memberships) = self.part(lines)?;
            let mut csv = Csv::new();
            for (&line, answer) in lines.iter().zip(answers) {
                csv.kept(&kept, line);
                let Some((label, row)) = answer else {
                    csv.text_row(vec![""; count + 1]);
                    continue;
                };
                csv.text(&label.as_str().map_or_else(|| label.to_string(), str::to_owned));
                csv.numbers(&memberships[row]);
                csv.end_row();
            }
            Ok(csv.finish())
        };
        let part = PART_CELLS.div_ceil(count);
        for lines in self.lines().chunks(part * rayon::current_num_threads()) {
            terminal::check_interrupt()?;
            out.write_all(&lines.par_chunks(part).map(text).collect::<Result<Vec<_>>>()?.concat())?;
        }
        Ok(())
    }

    /// A list of values under each column's name.
    pub fn json(&self) -> Result<Value> {
        let (names, kept) = (self.header(), output::columns_of(&self.points.kept)?);
        let (answers, memberships) = self.part(&self.lines())?;
        let mut lists = vec![Vec::new(); names.len()];
        for (line, answer) in answers.into_iter().enumerate() {
            let mut cells: Vec<Value> = kept.iter().map(|column| json!(column.get(line))).collect();
            if let Some((label, row)) = answer {
                cells.push(label);
                cells.extend(memberships[row].iter().copied().map(Value::from));
            }
            cells.resize(names.len(), Value::Null);
            lists.iter_mut().zip(cells).for_each(|(list, cell)| list.push(cell));
        }
        let lists: Map<_, _> = names.into_iter().zip(lists.into_iter().map(Value::Array)).collect();
        Ok(json!({ "rows": self.points.places.len(), "predictions": lists }))
    }

    fn lines(&self) -> Vec<usize> {
        (0..self.points.places.len()).collect()
    }
}
