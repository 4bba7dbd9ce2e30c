//! Training and checking errors as SVG.

use anfis::History;
use anyhow::Result;
use kuva::prelude::{Layout, LinePlot, Palette, Plot};

use crate::data::Data;

/// One color for each model: its training error solid, and its checking error dashed.
pub fn write(data: &Data, name: &str, histories: &[(&str, &History)]) -> Result<()> {
    let palette = Palette::wong();
    let mut plots = Vec::<Plot>::new();
    for (index, (model, history)) in histories.iter().enumerate() {
        let epochs = || history.epochs.iter().zip(1..);
        let line =
            |kind: &str| LinePlot::new().with_color(&palette[index]).with_legend(format!("{model}, {kind}"));
        plots.push(
            line("training").with_data(epochs().map(|(epoch, at)| (f64::from(at), epoch.training))).into(),
        );
        let checking: Vec<(f64, f64)> =
            epochs().filter_map(|(epoch, at)| Some((f64::from(at), epoch.checking?))).collect();
        plots.extend(
            (!checking.is_empty()).then(|| line("checking").with_data(checking).with_dashed().into()),
        );
    }
    let layout = Layout::auto_from_plots(&plots).with_title(name).with_x_label("epoch").with_y_label("RMSE");
    Ok(std::fs::write(data.output.join(format!("{name}.svg")), kuva::render_to_svg(plots, layout))?)
}
