//! `anfis cluster`

use std::io::Write;
use std::path::PathBuf;

use anfis::cluster::{Clusters, Validity};
use anfis::formats::disk;
use anfis::rules::rounded;
use anfis::{Points, cluster_plot};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::json;

use crate::output::{self, Csv};
use crate::settings::{Cluster, Settings};
use crate::tables::{InputArgs, ReadArgs};
use crate::terminal::{self, Bar};

/// About this many memberships are held at a time by each thread.
const PART_CELLS: usize = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A table: CSV, text, a workbook, MAT or ARFF; - for standard input
    data: PathBuf,
    /// A CSV file for each row's cluster and memberships
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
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
    args.plot.iter().try_for_each(|path| output::check(path, &[&args.data]))?;
    if let Some(path) = &args.output {
        output::check_table(path, &[&args.data])?;
        ensure!(
            path.extension().is_none_or(|it| it != "json"),
            "{} would hold CSV; name a .csv file",
            path.display()
        );
        let plot = args.plot.as_deref().and_then(|plot| disk::resolved(plot).ok());
        ensure!(plot.is_none() || plot != disk::resolved(path).ok(), "--plot and -o name the same file");
    }
    let clustering = args.settings.options.clustering()?;
    let points = args
        .read
        .read(&args.data, |file| file.points(&args.inputs.inputs, &args.inputs.exclude, &args.keep))?;
    let clusters = clustering.fit(&points.rows, None, &Bar::new())?;
    let labels = clusters.labels(&points.rows)?;
    let centers = clusters.centers();
    let mut sizes = vec![0_usize; centers.rows()];
    labels.iter().for_each(|&label| sizes[label] += 1);
    if let Some(path) = &args.output {
        output::write(Some(path), |out| write_memberships(out, &clusters, &points, &labels))?;
    }
    if let Some(path) = &args.plot {
        output::write_text(path, &cluster_plot(&points.names, &points.rows, &labels, centers)?)?;
    }

    let (details, remark) = match &clusters {
        Clusters::CMeans(fuzzy) => {
            let validity = Validity::of(fuzzy, &points.rows)?;
            let details = json!({
                "fuzzifier": fuzzy.fuzzifier(),
                "objective": fuzzy.objective(),
                "iterations": fuzzy.iterations(),
                "partition_coefficient": validity.partition_coefficient,
                "partition_entropy": validity.partition_entropy,
                "xie_beni": validity.xie_beni,
                "kernel_shares": fuzzy.kernel_shares(),
            });
            let fuzzifier = rounded(fuzzy.fuzzifier(), 3);
            let coefficient = validity.partition_coefficient;
            (details, format!("c-means with fuzzifier {fuzzifier}; partition coefficient {coefficient:.3}"))
        }
        Clusters::Subtractive(peaks) => {
            let file_rows: Vec<usize> =
                (1..=points.places.len()).filter(|row| points.places[row - 1].is_some()).collect();
            let center_rows: Vec<usize> = peaks.center_rows().iter().map(|&row| file_rows[row]).collect();
            (
                json!({ "center_rows": center_rows, "widths": peaks.widths() }),
                "subtractive clustering".to_owned(),
            )
        }
    };
    terminal::result(
        || {
            let mut all = json!({
                "clusters": centers.rows(),
                "rows": labels.len(),
                "inputs": points.names,
                "centers": centers.to_rows(),
                "sizes": sizes,
            });
            details.as_object().into_iter().flatten().for_each(|(name, value)| all[name] = value.clone());
            all
        },
        || {
            let header = [&["cluster".to_owned(), "rows".to_owned()], &points.names[..]].concat();
            let row = |(at, center): (usize, &[f64])| {
                [(at + 1).to_string(), sizes[at].to_string()]
                    .into_iter()
                    .chain(center.iter().map(|it| rounded(*it, 4)))
                    .collect()
            };
            format!(
                "{} cluster(s), by {remark}.\n\n{}",
                centers.rows(),
                terminal::table(&header, centers.iter().enumerate().map(row))
            )
        },
    )
}

/// One row for each of the file's. A skipped one is left blank.
fn write_memberships(
    out: &mut dyn Write,
    clusters: &Clusters,
    points: &Points,
    labels: &[usize],
) -> Result<()> {
    let count = clusters.centers().rows();
    let mut header = Csv::new();
    header.text_row(
        points
            .kept
            .names()
            .iter()
            .cloned()
            .chain(["cluster".to_owned()])
            .chain((1..=count).map(|it| format!("membership_{it}"))),
    );
    out.write_all(&header.finish())?;
    let kept = output::columns_of(&points.kept)?;
    let text = |rows: &[usize]| {
        let places: Vec<Option<usize>> = rows.iter().map(|&row| points.places[row]).collect();
        let memberships = clusters
            .memberships(&points.rows.select_rows(&places.iter().flatten().copied().collect::<Vec<_>>())?)?;
        let mut memberships = memberships.iter();
        let mut csv = Csv::new();
        for (&row, place) in rows.iter().zip(places) {
            csv.kept(&kept, row);
            match place.and_then(|place| Some((labels[place], memberships.next()?))) {
                Some((label, shares)) => {
                    csv.text(&(label + 1).to_string());
                    csv.numbers(shares);
                    csv.end_row();
                }
                None => csv.text_row(vec![""; count + 1]),
            }
        }
        Ok(csv.finish())
    };
    let part = PART_CELLS.div_ceil(count);
    for rows in (0..points.places.len()).collect::<Vec<_>>().chunks(part * rayon::current_num_threads()) {
        terminal::check_interrupt()?;
        out.write_all(&rows.par_chunks(part).map(text).collect::<Result<Vec<_>>>()?.concat())?;
    }
    Ok(())
}
