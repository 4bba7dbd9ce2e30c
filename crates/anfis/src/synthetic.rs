//! Generated data to try things on.

use anfis_core::Result;
use anfis_core::random::{self, RngExt};
use anfis_table::{Cells, Table};

/// Made-up days at a shop that rents out bicycles: `temperature`, `rain`, `wind`, `day` and the target
/// `rentals`.
///
/// # Errors
/// If there are more than ten million days.
pub fn bike_rentals(days: usize, seed: u64) -> Result<Table> {
    anfis_core::check::setting("days", days, days <= 10_000_000, "at most ten million")?;
    let mut generator = random::seeded(seed);
    let mut columns = [const { Vec::new() }; 4];
    let kinds: Vec<&str> = (0..days).map(|day| if day % 7 < 5 { "weekday" } else { "weekend" }).collect();
    for &kind in &kinds {
        let temperature = generator.random_range(-5.0..38.0_f64).round();
        let rain = generator.random_range(-15.0..12.0_f64).max(0.0).round();
        let wind = generator.random_range(0.0..50.0_f64).round();
        let comfort = (-((temperature - 23.0) / 13.0).powi(2)).exp() * (-rain / 7.0).exp();
        let rentals =
            110.0 + comfort * if kind == "weekend" { 420.0 } else { 240.0 } - 2.0 * (wind - 20.0).max(0.0);
        let counted = (rentals + 20.0 * random::normal(&mut generator)).max(0.0).round();
        columns
            .iter_mut()
            .zip([temperature, rain, wind, counted])
            .for_each(|(column, value)| column.push(value));
    }
    let [temperature, rain, wind, rentals] = columns.map(Cells::Numbers);
    Table::from_columns([
        ("temperature", temperature),
        ("rain", rain),
        ("wind", wind),
        ("day", Cells::text(kinds)),
        ("rentals", rentals),
    ])
}

/// The Mackey-Glass series at t = 0, 1, 2, …: `x′ = 0.2 x(t−17) / (1 + x(t−17)¹⁰) − 0.1 x`, with
/// x(0) = 1.2 and x = 0 before, by fourth-order Runge-Kutta at step 0.1. As is customary, the
/// delayed value is held through each step.
/// It has at most ten million values.
pub fn mackey_glass(length: usize) -> Vec<f64> {
    const LONGEST: usize = 10_000_000;
    const STEPS_PER_UNIT: usize = 10;
    const DELAY: usize = 17 * STEPS_PER_UNIT;
    const STEP: f64 = 1.0 / STEPS_PER_UNIT as f64;
    let slope = |x: f64, delayed: f64| 0.2 * delayed / (1.0 + delayed.powi(10)) - 0.1 * x;
    let mut fine = vec![1.2];
    for now in 0..length.min(LONGEST) * STEPS_PER_UNIT {
        let x = fine[now];
        let delayed = now.checked_sub(DELAY).map_or(0.0, |then| fine[then]);
        let first = slope(x, delayed);
        let second = slope(x + 0.5 * STEP * first, delayed);
        let third = slope(x + 0.5 * STEP * second, delayed);
        let fourth = slope(x + STEP * third, delayed);
        fine.push(x + STEP / 6.0 * (first + 2.0 * (second + third) + fourth));
    }
    fine.into_iter().step_by(STEPS_PER_UNIT).take(length).collect()
}

/// Jang's task on a series: `x(t−18), x(t−12), x(t−6), x(t)` and the target `x(t+6)`, for each
/// of `times` that the series covers.
pub fn jang_rows(series: &[f64], times: std::ops::Range<usize>) -> (Vec<[f64; 4]>, Vec<f64>) {
    let covered = times.start.max(18)..times.end.min(series.len().saturating_sub(6));
    covered.map(|t| ([18, 12, 6, 0].map(|lag| series[t - lag]), series[t + 6])).unzip()
}
