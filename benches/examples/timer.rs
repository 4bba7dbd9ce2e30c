//! Times Rust's side of a comparison for `benches/peers`, and prints the seconds.
//!
//! `timer one-row MODEL`, `timer fit ROWS COLUMNS` or `timer predict ROWS COLUMNS`, where ROWS is a file
//! of doubles with the target last.

use std::time::Instant;

use anfis::{Matrix, Model, Regressor};

fn least<T>(runs: usize, call: impl Fn() -> T) -> f64 {
    let seconds = |_| {
        let started = Instant::now();
        std::hint::black_box(call());
        started.elapsed().as_secs_f64()
    };
    (0..runs).map(seconds).fold(f64::MAX, f64::min)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seconds = match &std::env::args().collect::<Vec<_>>()[1..] {
        [job, model] if job == "one-row" => {
            anfis_benches::slope(&anfis_benches::one_row(Model::load(model)?))
        }
        [job, file, columns] => {
            let values: Vec<f64> =
                std::fs::read(file)?.as_chunks().0.iter().map(|bytes| f64::from_ne_bytes(*bytes)).collect();
            let rows = Matrix::new(values, columns.parse()?)?;
            let last = rows.columns() - 1;
            let inputs = rows.select_columns(&(0..last).collect::<Vec<_>>())?;
            let y = rows.select_columns(&[last])?;
            let model = Regressor::new().fit(&inputs, &y)?;
            if job == "fit" {
                least(3, || Regressor::new().fit(&inputs, &y))
            } else {
                least(100, || model.predict(&inputs))
            }
        }
        _ => return Err("see the top of timer.rs for the arguments".into()),
    };
    println!("{seconds}");
    Ok(())
}
