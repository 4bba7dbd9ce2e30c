//! A picture of clusters and their centers.

use anfis_core::{AsObservations, Result, Samples, check};
use kuva::prelude::{MarkerShape, Plot, ScatterPlot};

use crate::chart::{self, Axis, MOST_POINTS};

const MOST_IN_LEGEND: usize = 12;

/// An SVG picture of named rows, colored by their labels, with the clusters' centers.
///
/// Of more than two columns, it shows the two that tell the clusters apart best. One column is
/// drawn against the row number. A row without a label is gray, and one that lacks a shown cell is not drawn.
///
/// # Errors
/// If there are no rows, the sizes disagree, or a label has no center.
pub fn cluster_plot(
    names: &[String],
    rows: &(impl AsObservations + ?Sized),
    labels: &[impl Into<Option<usize>> + Copy],
    centers: &Samples,
) -> Result<String> {
    let labels: Vec<Option<usize>> = labels.iter().map(|&label| label.into()).collect();
    draw(names, rows.as_observations()?.cells(), &labels, centers)
}

fn draw(names: &[String], rows: &Samples, labels: &[Option<usize>], centers: &Samples) -> Result<String> {
    rows.require_rows()?;
    rows.require_columns(centers.columns())?;
    check::count("column names", rows.columns(), names.len())?;
    check::count("labels (one per row)", rows.rows(), labels.len())?;
    check::indices("cluster", &labels.iter().flatten().copied().collect::<Vec<_>>(), centers.rows())?;
    let (across, up) = telling_columns(rows, labels, centers);
    let place = |row: usize| (rows[row][across], up.map_or(row as f64 + 1.0, |up| rows[row][up]));
    let is_whole = |&row: &usize| !(place(row).0.is_nan() || place(row).1.is_nan());
    let shown = || (0..rows.rows()).step_by(rows.rows().div_ceil(MOST_POINTS)).filter(is_whole);
    let (mut members, mut outliers) = (vec![Vec::new(); centers.rows()], Vec::new());
    shown().for_each(|row| labels[row].map_or(&mut outliers, |label| &mut members[label]).push(place(row)));
    let mut plots: Vec<Plot> = Vec::new();
    if !outliers.is_empty() {
        plots.push(
            ScatterPlot::new()
                .with_data(outliers)
                .with_color("gray")
                .with_size(2.4)
                .with_legend("outlier")
                .into(),
        );
    }
    for (cluster, points) in members.into_iter().enumerate().filter(|(_, points)| !points.is_empty()) {
        let plot = ScatterPlot::new()
            .with_data(points)
            .with_color(chart::color(cluster))
            .with_size(3.2)
            .with_marker_opacity(0.65);
        plots.push(
            if centers.rows() <= MOST_IN_LEGEND {
                plot.with_legend(format!("cluster {}", cluster + 1))
            } else {
                plot
            }
            .into(),
        );
    }
    let marks: Vec<(f64, f64)> = centers
        .iter()
        .map(|center| (center[across], up.map_or(0.5 * (rows.rows() + 1) as f64, |up| center[up])))
        .collect();
    let diamonds = |color: &str, size| {
        ScatterPlot::new()
            .with_data(marks.clone())
            .with_marker(MarkerShape::Diamond)
            .with_color(color)
            .with_size(size)
    };
    plots.extend([diamonds("white", 8.5).into(), diamonds("black", 6.0).with_legend("center").into()]);
    let (xs, ys): (Vec<f64>, Vec<f64>) = shown().map(place).chain(marks).unzip();
    let x = Axis { name: &names[across], range: Some(chart::padded(chart::span(xs))) };
    let y = Axis { name: up.map_or("row", |up| &names[up]), range: Some(chart::padded(chart::span(ys))) };
    let layout = chart::layout(&plots, x, y, (680.0, 480.0));
    Ok(chart::render(plots, layout))
}

/// The columns with the least scatter around the centers, as a share of all their scatter.
fn telling_columns(rows: &Samples, labels: &[Option<usize>], centers: &Samples) -> (usize, Option<usize>) {
    let unexplained = |column: usize| {
        let cells = || {
            rows.column(column)
                .zip(labels)
                .filter_map(|(value, label)| Some((value, label.filter(|_| !value.is_nan())?)))
        };
        let mean = cells().map(|(value, _)| value).sum::<f64>() / cells().count() as f64;
        let within: f64 = cells().map(|(value, label)| (value - centers[label][column]).powi(2)).sum();
        let all: f64 = cells().map(|(value, _)| (value - mean).powi(2)).sum();
        if all > 0.0 { within / all } else { f64::MAX }
    };
    let mut ranked: Vec<(f64, usize)> =
        (0..rows.columns()).map(|column| (unexplained(column), column)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    match ranked[..] {
        [(_, first), (_, second), ..] => (first.min(second), Some(first.max(second))),
        _ => (0, None),
    }
}
