//! The look that all charts share.

use std::sync::Arc;

use anfis_rules::rounded;
use kuva::prelude::{Layout, Plot, TickFormat};

/// Okabe and Ito's colors, which color-blind readers can tell apart, and three more.
const COLORS: [&str; 10] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#8c510a", "#666666",
    "#b2b200",
];
pub const GRAY: &str = "#c9ced6";
const LONGEST_LABEL: usize = 40;
/// More points than this only make a file heavy.
pub const MOST_POINTS: usize = 2500;

/// A chart with its caption.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// What it shows, in letters, digits and hyphens, so that it can name a file.
    pub name: String,
    /// It may be empty.
    pub caption: String,
    /// A whole SVG document.
    pub svg: String,
}

impl Figure {
    pub(crate) fn new(name: &str, caption: impl Into<String>, svg: String) -> Self {
        let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(LONGEST_LABEL).collect();
        Self { name, caption: caption.into(), svg }
    }
}

pub fn color(index: usize) -> &'static str {
    COLORS[index % COLORS.len()]
}

/// A user's text, short enough for a chart, valid in XML, and never taken for a formula.
pub fn label(text: &str) -> String {
    let kept = text
        .chars()
        .take(LONGEST_LABEL)
        .map(|it| if it.is_control() || it > '\u{fffd}' && it < '\u{10000}' { ' ' } else { it });
    let end = (text.chars().count() > LONGEST_LABEL).then_some('…');
    kept.chain(end).collect::<String>().replace('$', "\\$")
}

/// The ends of an axis around some values, never equal.
pub fn span(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let (low, high) =
        values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let margin = if high - low > 1e-9 * high.abs() { 0.0 } else { 0.1 * high.abs().max(1.0) };
    (low - margin, high + margin)
}

pub fn padded((low, high): (f64, f64)) -> (f64, f64) {
    (low - 0.04 * (high - low), high + 0.04 * (high - low))
}

/// `count` evenly spaced values from one end to the other.
pub fn steps((low, high): (f64, f64), count: usize) -> Vec<f64> {
    (0..count).map(|step| low + (high - low) * step as f64 / (count - 1) as f64).collect()
}

pub struct Axis<'a> {
    pub name: &'a str,
    /// Fitted to the plots if not given.
    pub range: Option<(f64, f64)>,
}

pub fn layout(plots: &[Plot], x: Axis, y: Axis, (width, height): (f64, f64)) -> Layout {
    let mut layout = Layout::auto_from_plots(plots)
        .with_width(width)
        .with_height(height)
        .with_font_family("Helvetica, Arial, sans-serif")
        .with_tick_format(TickFormat::Custom(Arc::new(|value| rounded(value, 6))))
        .with_colorbar_tick_format(TickFormat::Custom(Arc::new(|value| rounded(value, 4))))
        .with_label_size(13)
        .with_tick_size(11)
        .with_ticks(5)
        .with_show_grid(false)
        .with_legend_box(false)
        .with_x_label(label(x.name))
        .with_y_label(label(y.name));
    // Ticks at round numbers, not at a histogram's edges.
    layout.x_bin_width = None;
    if let Some((low, high)) = x.range {
        layout = layout.with_x_axis_min(low).with_x_axis_max(high);
    }
    if let Some((low, high)) = y.range {
        layout = layout.with_y_axis_min(low).with_y_axis_max(high);
    }
    layout
}

/// The SVG text, with a view box so that it scales.
pub fn render(plots: Vec<Plot>, layout: Layout) -> String {
    let scene = kuva::prelude::render_multiple(plots, layout);
    let opening = format!("<svg viewBox=\"0 0 {} {}\"", scene.width, scene.height);
    kuva::prelude::SvgBackend::new().render_scene(&scene).replacen("<svg", &opening, 1)
}
