//! `anfis cluster`

use std::path::PathBuf;

use anfis::cluster::{Clusters, ColumnWords, CountScore, Description, Descriptions, Validity};
use anfis::formats::disk;
use anfis::rules::rounded;
use anfis::{ClusterModel, Clustered, Matrix, Note, Points, cluster_plot};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::assignments::Assignments;
use crate::output;
use crate::settings::{Cluster, Settings};
use crate::tables::{InputArgs, ReadArgs};
use crate::terminal::{self, Bar};

/// The summary shows the scores of the counts up to this far past the chosen one.
const COUNTS_PAST_CHOSEN: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// A table: CSV, text, a workbook, MAT or ARFF; - for standard input
    data: PathBuf,
    /// A CSV file for each row's cluster and memberships
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A file for the clusters, with which `anfis predict` assigns new rows
    #[arg(long, value_name = "FILE.json")]
    save: Option<PathBuf>,
    /// An SVG file for a picture of the clusters and their centers
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Columns to copy to the output, such as names. They are not clustered on
    #[arg(long, value_name = "A,B", requires = "output")]
    keep: Vec<String>,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    settings: Settings<Cluster>,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    check_outputs(args)?;
    let clustering = args.settings.options.clustering()?;
    let points = args
        .read
        .read(&args.data, |file| file.points(&args.inputs.inputs, &args.inputs.exclude, &args.keep))?;
    let found = clustering.run(&points.rows, None, &Bar::new())?;
    let clusters = &found.clusters;
    if let Clusters::CMeans(fuzzy) = clusters
        && !fuzzy.far_rows().is_empty()
    {
        terminal::notes(&[Note::FarRows(points.numbers_of(fuzzy.far_rows()))]);
    }
    let assignments = Assignments::new(clusters, &points)?;
    if let Some(path) = &args.output {
        output::write(Some(path), |out| assignments.write_csv(out))?;
    }
    if let Some(path) = &args.save {
        let model = ClusterModel::new(clusters.clone()).with_schema(points.schema.clone())?;
        output::write_text(path, &model.to_json()?)?;
    }
    if let Some(path) = &args.plot {
        let rows = clusters.compared(&points.rows);
        output::write_text(
            path,
            &cluster_plot(&points.names, &rows, &assignments.labels, clusters.centers())?,
        )?;
    }
    let summary = Summary::of(&found, &points, &assignments)?;
    terminal::result(|| summary.json(), || summary.text())
}

fn check_outputs(args: &Args) -> Result<()> {
    args.plot.iter().chain(&args.save).try_for_each(|path| output::check(path, &[&args.data]))?;
    if let Some(path) = &args.output {
        output::check_table(path, &[&args.data])?;
        ensure!(
            path.extension().is_none_or(|it| it != "json"),
            "{} would hold CSV; name a .csv file, or give it to --save",
            path.display()
        );
    }
    let paths = [("--plot", &args.plot), ("--save", &args.save), ("-o", &args.output)];
    let paths: Vec<_> =
        paths.iter().filter_map(|(flag, path)| Some((flag, disk::resolved(path.as_ref()?).ok()?))).collect();
    for (at, (flag, path)) in paths.iter().enumerate() {
        for (other_flag, other) in &paths[at + 1..] {
            ensure!(path != other, "{flag} and {other_flag} name the same file");
        }
    }
    Ok(())
}

struct Summary<'a> {
    found: &'a Clustered,
    points: &'a Points,
    sizes: Vec<usize>,
    outliers: Option<usize>,
    validity: Option<Validity>,
    descriptions: Descriptions,
}

impl<'a> Summary<'a> {
    fn of(found: &'a Clustered, points: &'a Points, assignments: &Assignments) -> Result<Self> {
        let mut sizes = vec![0; found.clusters.centers().rows()];
        assignments.labels.iter().flatten().for_each(|&label| sizes[label] += 1);
        let outliers = assignments.outliers();
        let validity = match &found.clusters {
            Clusters::CMeans(fuzzy) => Some(Validity::of(fuzzy, &points.rows)?),
            Clusters::Subtractive(_) => None,
        };
        let descriptions = found.clusters.describe(&points.rows, &points.names)?;
        Ok(Self { found, points, sizes, outliers, validity, descriptions })
    }

    fn json(&self) -> Value {
        let Clustered { clusters, grouping, scores, .. } = self.found;
        let description =
            |it: &Description| json!({ "text": it.text, "recall": it.recall, "precision": it.precision });
        let words = |it: &ColumnWords| json!({ "column": it.column, "names": it.names, "peaks": it.peaks });
        let to_rows = |all: Vec<Matrix>| all.iter().map(Matrix::to_rows).collect::<Vec<_>>();
        let score = |it: &CountScore| {
            json!({
                "count": it.count,
                "silhouette": it.silhouette.map(|it| it.crisp),
                "fuzzy_silhouette": it.silhouette.map(|it| it.fuzzy),
                "separate": it.separate,
                "evidence": it.evidence,
            })
        };
        let mut all = json!({
            "clusters": self.sizes.len(),
            "rows": self.points.rows.rows(),
            "inputs": self.points.names,
            "centers": clusters.centers().to_rows(),
            "sizes": self.sizes,
            "outliers": self.outliers,
            "grouping": grouping.map(|it| it.name()),
            "scores": scores.iter().map(score).collect::<Value>(),
            "descriptions": self.descriptions.clusters.iter().map(description).collect::<Value>(),
            "words": self.descriptions.words.iter().map(words).collect::<Value>(),
        });
        let own = match clusters {
            Clusters::CMeans(fuzzy) => json!({
                "fuzzifier": fuzzy.fuzzifier(),
                "objective": fuzzy.objective(),
                "iterations": fuzzy.iterations(),
                "partition_coefficient": self.validity.map(|it| it.partition_coefficient),
                "partition_entropy": self.validity.map(|it| it.partition_entropy),
                "xie_beni": self.validity.and_then(|it| it.xie_beni),
                "kernel_shares": fuzzy.kernel_shares(),
                "covariances": fuzzy.covariances().map(to_rows),
                "noise_distance": fuzzy.noise_distance(),
                "far_rows": self.points.numbers_of(fuzzy.far_rows()),
            }),
            Clusters::Subtractive(peaks) => {
                let center_rows = self.points.numbers_of(peaks.center_rows());
                json!({ "center_rows": center_rows, "widths": peaks.widths() })
            }
        };
        own.as_object().into_iter().flatten().for_each(|(name, value)| all[name] = value.clone());
        all
    }

    fn text(&self) -> String {
        let method = match (&self.found.clusters, self.validity) {
            (Clusters::CMeans(fuzzy), Some(validity)) => format!(
                "{} with fuzzifier {}; partition coefficient {:.3}",
                fuzzy.method().name(),
                rounded(fuzzy.fuzzifier(), 3),
                validity.partition_coefficient
            ),
            _ => "subtractive clustering".to_owned(),
        };
        let mut heading = vec![format!("{} cluster(s), by {method}.", self.sizes.len())];
        heading.extend(self.found.grouping.map(|it| it.sentence().to_owned()));
        heading.extend(self.outliers.map(|rows| format!("{rows} row(s) are outliers.")));
        let mut parts = vec![heading.join("\n"), self.centers()];
        parts.extend((self.sizes.len() > 1).then(|| self.descriptions.to_string()));
        parts.extend((!self.found.scores.is_empty()).then(|| self.scores()));
        parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
    }

    fn centers(&self) -> String {
        let header = [&["cluster".to_owned(), "rows".to_owned()], &self.points.names[..]].concat();
        let centers = self.found.clusters.centers();
        // Enough to tell the centers apart, as years or coordinates need.
        let digits = |column: usize| {
            let [low, high] =
                [f64::min, f64::max].map(|end| centers.column(column).reduce(end).unwrap_or(0.0));
            let shared = (low.abs().max(high.abs()) / (high - low)).log10();
            if shared.is_finite() { (shared as usize + 3).clamp(4, 12) } else { 4 }
        };
        let digits: Vec<usize> = (0..centers.columns()).map(digits).collect();
        let row = |(at, center): (usize, &[f64])| {
            [(at + 1).to_string(), self.sizes[at].to_string()]
                .into_iter()
                .chain(center.iter().zip(&digits).map(|(value, &digits)| rounded(*value, digits)))
                .collect()
        };
        terminal::table(&header, centers.iter().enumerate().map(row))
    }

    fn scores(&self) -> String {
        let has_evidence = self.found.scores.iter().any(|it| it.evidence.is_some());
        let header = ["count", "silhouette", "fuzzy silhouette", "separate groups", "evidence"];
        let header = &header[..header.len() - usize::from(!has_evidence)];
        let shown = |value: Option<f64>| value.map(|it| format!("{it:.3}")).unwrap_or_default();
        let row = |it: &CountScore| {
            let mark = if it.count == self.sizes.len() { " (chosen)" } else { "" };
            let (crisp, fuzzy) = it.silhouette.map(|it| (it.crisp, it.fuzzy)).unzip();
            let cells = [
                format!("{}{mark}", it.count),
                shown(crisp),
                shown(fuzzy),
                it.separate.to_string(),
                shown(it.evidence),
            ];
            cells[..header.len()].to_vec()
        };
        let near = self.found.scores.iter().filter(|it| it.count <= self.sizes.len() + COUNTS_PAST_CHOSEN);
        terminal::table(header, near.map(row))
    }
}
