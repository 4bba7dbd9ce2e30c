//! Charts of how well a model fits.

use anfis_record::metrics::roc_curve;
use anfis_table::Target;
use anfis_train::History;
use kuva::prelude::{BarPlot, LegendPosition, LinePlot, Plot, ScatterPlot, TickFormat};

use crate::chart::{self, Axis, Figure, MOST_POINTS};
use crate::{Measured, Subject};

const SIZE: (f64, f64) = (460.0, 340.0);
const MOST_TARGETS: usize = 6;
const MOST_CURVES: usize = 10;
const MOST_BARS: usize = 12;

/// For each numeric target, predicted against actual values, and residuals against predicted ones.
pub fn agreement(target: &Target, measured: &Measured) -> Vec<Figure> {
    let actual = measured.examples.targets();
    let predicted = measured.predicted;
    let scatter = |points: &[(f64, f64)], guide: [(f64, f64); 2], x: Axis, y: Axis| {
        let points = ScatterPlot::new()
            .with_data(points.to_vec())
            .with_color(chart::color(0))
            .with_size(2.4)
            .with_marker_opacity(0.45);
        let plots: Vec<Plot> = vec![
            points.into(),
            LinePlot::new()
                .with_data(guide)
                .with_color("#333333")
                .with_stroke_width(1.0)
                .with_dashed()
                .into(),
        ];
        let layout = chart::layout(&plots, x, y, SIZE);
        chart::render(plots, layout)
    };
    let of_target = |(target, name): (usize, &String)| {
        let pairs: Vec<(f64, f64)> = actual
            .column(target)
            .zip(predicted.column(target))
            .step_by(actual.rows().div_ceil(MOST_POINTS))
            .collect();
        let residuals: Vec<(f64, f64)> =
            pairs.iter().map(|&(actual, predicted)| (predicted, actual - predicted)).collect();
        let (low, high) =
            chart::padded(chart::span(pairs.iter().flat_map(|&(actual, predicted)| [actual, predicted])));
        let errors =
            chart::padded(chart::span(residuals.iter().flat_map(|&(_, residual)| [residual, -residual])));
        let (actual_name, predicted_name) = (format!("actual {name}"), format!("predicted {name}"));
        let axis = |name| Axis { name, range: Some((low, high)) };
        let residual_axis = Axis { name: "actual − predicted", range: Some(errors) };
        [
            Figure::new(
                &format!("predicted-{name}"),
                "Predicted against actual",
                scatter(&pairs, [(low, low), (high, high)], axis(&actual_name), axis(&predicted_name)),
            ),
            Figure::new(
                &format!("residuals-{name}"),
                "Residuals",
                scatter(&residuals, [(low, 0.0), (high, 0.0)], axis(&predicted_name), residual_axis),
            ),
        ]
    };

    target
        .columns()
        .iter()
        .enumerate()
        .filter(|_| target.classes().is_none())
        .take(MOST_TARGETS)
        .flat_map(of_target)
        .collect()
}

/// The ROC curve of the second of two classes, or of each class against the rest.
pub fn roc(target: &Target, measured: &Measured) -> Option<Figure> {
    let labels = target.classes()?;
    let actual = measured.examples.targets().largest_per_row();
    let mut plots: Vec<Plot> = Vec::new();
    for (class, label) in labels.iter().enumerate().skip(usize::from(labels.len() == 2)).take(MOST_CURVES) {
        let curve = roc_curve(&actual, measured.predicted, measured.examples.weights(), class);
        if !curve.is_empty() {
            let points = curve.iter().copied().step_by(curve.len().div_ceil(MOST_POINTS)).chain([(1.0, 1.0)]);
            let line = LinePlot::new().with_data(points).with_color(chart::color(plots.len()));
            plots.push(line.with_legend(chart::label(label)).into());
        }
    }
    plots.first()?;
    let chance = LinePlot::new().with_data([(0.0, 0.0), (1.0, 1.0)]).with_color(chart::GRAY).with_dashed();
    plots.insert(0, chance.into());
    let axis = |name| Axis { name, range: Some((-0.01, 1.01)) };
    let layout = chart::layout(&plots, axis("1 − specificity"), axis("sensitivity"), SIZE);
    let layout = layout.with_legend_position(LegendPosition::InsideBottomRight);
    Some(Figure::new("roc", "ROC curve", chart::render(plots, layout)))
}

pub fn curves(history: &History) -> Option<Figure> {
    let epochs = Some(&history.epochs).filter(|epochs| epochs.len() > 1)?;
    let numbered = || epochs.iter().zip(1..).step_by(epochs.len().div_ceil(MOST_POINTS));
    let training: Vec<(f64, f64)> = numbered().map(|(epoch, at)| (f64::from(at), epoch.training)).collect();
    let checking: Vec<(f64, f64)> =
        numbered().filter_map(|(epoch, at)| Some((f64::from(at), epoch.checking?))).collect();
    let (_, highest) = chart::span(training.iter().chain(&checking).map(|point| point.1));
    let lines = [("training", training), ("checking", checking)]
        .into_iter()
        .zip(0..)
        .filter(|((_, points), _)| !points.is_empty());
    let line = |((name, points), color): ((&str, Vec<_>), usize)| {
        LinePlot::new().with_data(points).with_color(chart::color(color)).with_legend(name).into()
    };
    let plots: Vec<Plot> = lines.map(line).collect();
    let x = Axis { name: "round of training", range: Some((0.0, epochs.len() as f64)) };
    let y = Axis { name: history.measure.name(), range: Some((0.0, 1.25 * highest)) };
    let layout = chart::layout(&plots, x, y, SIZE).with_legend_position(LegendPosition::InsideTopRight);
    Some(Figure::new("training", "Error during training", chart::render(plots, layout)))
}

pub fn importance(model: &dyn Subject) -> Option<Figure> {
    let shares = Some(model.importance()).filter(|shares| shares.len() > 1 && shares[0].1 > 0.0)?;
    let bars = shares.iter().take(MOST_BARS).rev().map(|(name, share)| (chart::label(name), 100.0 * share));
    let plots: Vec<Plot> =
        vec![BarPlot::new().with_bars(bars).with_color(chart::color(0)).with_horizontal(true).into()];
    let x = Axis { name: "share in how predictions vary, %", range: None };
    let layout =
        chart::layout(&plots, x, Axis { name: "", range: None }, SIZE).with_y_tick_format(TickFormat::Auto);
    Some(Figure::new("importance", "Importance of the inputs", chart::render(plots, layout)))
}
