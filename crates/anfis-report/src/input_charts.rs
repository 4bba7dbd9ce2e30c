//! Charts of what a model does with its inputs.

use anfis_core::{Matrix, Result, Samples};
use anfis_rules::{FuzzySet, Input, Words, rounded};
use anfis_table::Encoding;
use kuva::prelude::{ColorMap, Heatmap, Histogram, LinePlot, Plot, ScatterPlot};

use crate::Subject;
use crate::chart::{self, Axis, Figure};

const MOST_INPUTS: usize = 24;
const MOST_SETS: usize = 64;
const MOST_IN_LEGEND: usize = 9;
const BINS: usize = 30;
const SURFACE_STEPS: usize = 48;

/// The numeric inputs, most important first.
fn by_importance(model: &dyn Subject) -> Vec<usize> {
    let numeric = model
        .schema()
        .spans()
        .zip(&model.record().importance)
        .filter(|((source, _), _)| matches!(source.encoding, Encoding::Number { .. }));
    let mut ranked: Vec<(usize, f64)> = numeric.map(|((_, span), share)| (span.start, *share)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().map(|(input, _)| input).collect()
}

/// Each input's sets over its histogram, and those of any Mamdani outputs.
pub fn sets(model: &dyn Subject, rows: &Samples, targets: &Samples) -> Vec<Figure> {
    let Some(base) = model.rules() else { return Vec::new() };
    let drawn = by_importance(model)
        .into_iter()
        .filter(|&input| !base.inputs()[input].sets.is_empty())
        .take(MOST_INPUTS);
    let of_inputs = drawn.map(|input| sets_of(&base.inputs()[input], rows.column(input)));
    let outputs = base.outputs().iter().enumerate().filter(|_| base.mamdani().is_some()).take(MOST_INPUTS);
    let of_outputs = outputs.map(|(at, output)| {
        sets_of(&Input { sets: output.sets(), ..Input::new(&output.name, output.range) }, targets.column(at))
    });
    of_inputs.chain(of_outputs).collect()
}

fn sets_of(input: &Input, given: impl Iterator<Item = f64>) -> Figure {
    let values: Vec<f64> = given.map(|value| input.read(value)).collect();
    let (low, high) = chart::span(values.iter().copied().chain([input.range.0, input.range.1]));
    let mut counts = vec![0.0; BINS];
    values.iter().for_each(|value| {
        counts[(((value - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)] += 1.0
    });
    let tallest = counts.iter().copied().fold(1.0, f64::max);
    let heights = counts.iter().map(|count| 0.6 * count / tallest).collect();
    let mut plots: Vec<Plot> = vec![
        Histogram::from_bins(chart::steps((low, high), BINS + 1), heights).with_color(chart::GRAY).into(),
    ];

    let vocabulary = Words::of(input);
    let mut sets = vocabulary.as_ref().map_or_else(|| input.sets.clone(), Words::sets);
    sets.truncate(MOST_SETS);
    sets.sort_by(|a, b| a.shape.center().total_cmp(&b.shape.center()));
    let is_labeled = sets.len() <= MOST_IN_LEGEND;
    for (at, FuzzySet { name, shape }) in sets.iter().enumerate() {
        let mut places = chart::steps((low, high), 160);
        places.extend(
            vocabulary.iter().flat_map(|words| &words.peaks).filter(|peak| (low..high).contains(peak)),
        );
        places.sort_by(f64::total_cmp);
        let line = LinePlot::new().with_color(chart::color(if name.is_empty() { 0 } else { at }));
        if shape.lower().is_some() {
            let lower = places.iter().map(|&x| (x, shape.lower_degree(x, shape.degree(x))));
            plots.push(line.clone().with_data(lower).with_stroke_width(1.0).with_dashed().into());
        }
        let line = line.with_data(places.into_iter().map(|x| (x, shape.degree(x)))).with_stroke_width(1.5);
        let label = if vocabulary.is_some() {
            format!("{name} {}", rounded(shape.center(), 15))
        } else {
            name.clone()
        };
        plots.push(
            if is_labeled && !name.is_empty() { line.with_legend(chart::label(&label)) } else { line }.into(),
        );
    }
    let name = input.name_in_rules();
    let formula = input.warp.map(|warp| format!("{name} = {}", warp.formula("x")));
    let x = Axis { name: formula.as_ref().unwrap_or(&name), range: Some((low, high)) };
    let y = Axis { name: "membership", range: Some((0.0, 1.04)) };
    let layout = chart::layout(&plots, x, y, (460.0, 230.0));
    let caption = input.warp.map(|warp| format!("{name} = {}", warp.formula(&input.name)));
    Figure::new(&format!("sets-{}", input.name), caption.unwrap_or_default(), chart::render(plots, layout))
}

/// The first target, or the last class's probability, over the given `axes`, or without any over the two main
/// inputs. The others are held at their medians. With one numeric input it is a curve.
pub fn response(model: &dyn Subject, rows: &Samples, axes: &[usize]) -> Result<Option<Figure>> {
    let axes = if axes.is_empty() { by_importance(model) } else { axes.to_vec() };
    let names = model.schema().input_names();
    let outputs = model.schema().target().outputs();
    let (output, name) = match model.schema().target().classes() {
        Some(labels) => (labels.len() - 1, format!("probability of {}", labels[labels.len() - 1])),
        None => (0, outputs[0].clone()),
    };
    let median = |input: usize| {
        *rows.column(input).collect::<Vec<_>>().select_nth_unstable_by(rows.rows() / 2, f64::total_cmp).1
    };
    let typical: Vec<f64> = (0..rows.columns()).map(median).collect();
    let at = |changes: &[(usize, f64)]| {
        let mut row = typical.clone();
        changes.iter().for_each(|&(input, value)| row[input] = value);
        row
    };
    let respond = |rows: Vec<Vec<f64>>| {
        Ok::<Vec<f64>, anfis_core::Error>(model.predict(&Matrix::from_rows(&rows)?)?.column(output).collect())
    };
    let axis = |input: usize| Axis { name: &names[input], range: Some(chart::span(rows.column(input))) };
    let grid = |input: usize, count| chart::steps(chart::span(rows.column(input)), count);
    let (plots, x, y): (Vec<Plot>, _, _) = match axes[..] {
        [] => return Ok(None),
        [only] => {
            let values = respond(grid(only, 200).into_iter().map(|x| at(&[(only, x)])).collect())?;
            let y = Axis { name: &name, range: Some(chart::padded(chart::span(values.iter().copied()))) };
            (
                vec![
                    LinePlot::new()
                        .with_data(grid(only, 200).into_iter().zip(values))
                        .with_color(chart::color(0))
                        .into(),
                ],
                axis(only),
                y,
            )
        }
        [across, up, ..] => {
            let middles = |input: usize| grid(input, 2 * SURFACE_STEPS + 1).into_iter().skip(1).step_by(2);
            let line = |y: f64| respond(middles(across).map(|x| at(&[(across, x), (up, y)])).collect());
            let ((left, right), (bottom, top)) =
                (chart::span(rows.column(across)), chart::span(rows.column(up)));
            let surface = Heatmap::new().with_data(middles(up).map(line).collect::<Result<Vec<_>, _>>()?);
            let surface = surface
                .with_x_range(left, right)
                .with_y_range(bottom, top)
                .with_color_map(ColorMap::Viridis)
                .with_cell_size(1.0);
            let dots = rows.column(across).zip(rows.column(up)).step_by(rows.rows().div_ceil(500));
            let dots = ScatterPlot::new()
                .with_data(dots)
                .with_color("white")
                .with_size(1.3)
                .with_marker_opacity(0.7);
            (vec![surface.with_legend(chart::label(&name)).into(), dots.into()], axis(across), axis(up))
        }
    };
    let layout =
        chart::layout(&plots, x, y, (460.0, 340.0)).with_title(chart::label(&name)).with_title_size(13);
    Ok(Some(Figure::new(
        "response",
        format!("Response of {name}, with any other inputs at their medians"),
        chart::render(plots, layout),
    )))
}
