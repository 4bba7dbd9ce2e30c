//! Sets the population trainers beside Levenberg-Marquardt: in the time that it takes, and in 30 times that.

use std::time::Instant;

use anfis::rules::rounded;
use anfis::synthetic::{jang_rows, mackey_glass};
use anfis::{Matrix, Partition, Regressor, ShapeKind, Trainer};
use anfis_testkit::{noisy, rmse, targets, uniform, wavy};

const SEEDS: u64 = 5;

struct Problem {
    name: &'static str,
    settings: Regressor,
    training: (Matrix, Vec<f64>),
    test: (Matrix, Vec<f64>),
}

impl Problem {
    /// The medians over the seeds of the seconds and of the test RMSE.
    fn run(&self, trainer: &Trainer) -> [f64; 2] {
        let once = |seed| {
            let settings = self.settings.clone().trainer(trainer.clone()).validation_fraction(0.0).seed(seed);
            let started = Instant::now();
            let model = settings.fit(&self.training.0, &self.training.1).unwrap();
            [
                started.elapsed().as_secs_f64(),
                rmse(model.predict(&self.test.0).unwrap().values(), &self.test.1),
            ]
        };
        let mut runs: Vec<[f64; 2]> = (0..SEEDS).map(once).collect();
        [0, 1].map(|part| {
            runs.sort_by(|a, b| a[part].total_cmp(&b[part]));
            runs[runs.len() / 2][part]
        })
    }

    /// The test RMSE after as many rounds as fit in so many seconds, and at least one.
    fn within(&self, trainer: &Trainer, seconds: f64) -> String {
        let [one, eleven] = [1, 11].map(|epochs| self.run(&trainer.clone().epochs(epochs))[0]);
        let rounds = 1 + ((seconds - one) / ((eleven - one) / 10.0)).round() as usize;
        rounded(self.run(&trainer.clone().epochs(rounds))[1], 2)
    }
}

fn problems() -> [Problem; 3] {
    let series = mackey_glass(1200);
    let lagged = |times| {
        let (inputs, targets) = jang_rows(&series, times);
        (Matrix::from_rows(&inputs).unwrap(), targets)
    };
    let waves = |rows, columns, noise, seed| {
        let inputs = uniform(rows, columns, seed);
        let y = noisy(&targets(&inputs, wavy), noise, seed + 1);
        (inputs, y)
    };
    [
        Problem {
            name: "Mackey-Glass, 16 bell rules",
            settings: Regressor::new().partition(Partition::grid(2, ShapeKind::Bell)),
            training: lagged(118..618),
            test: lagged(618..1118),
        },
        Problem {
            name: "Waves, 2,000 × 6, 8 cluster rules",
            settings: Regressor::new().rules(8),
            training: waves(2000, 6, 0.05, 0),
            test: waves(2000, 6, 0.0, 2),
        },
        Problem {
            name: "Waves, 300 × 3, 27 triangle rules with constants",
            settings: Regressor::new().partition(Partition::grid(3, ShapeKind::Triangle)).first_order(false),
            training: waves(300, 3, 0.05, 0),
            test: waves(2000, 3, 0.0, 2),
        },
    ]
}

fn main() {
    println!("| Test RMSE | `lm` | Its time | `pso` in that time | `ga` | `pso` in 30 times that | `ga` |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for problem in problems() {
        let [seconds, error] = problem.run(&Trainer::levenberg_marquardt());
        let populations = [Trainer::particle_swarm(), Trainer::genetic()];
        let others =
            [1.0, 30.0].map(|factor| populations.each_ref().map(|it| problem.within(it, factor * seconds)));
        let others = others.concat().join(" | ");
        println!(
            "| {} | {} | {} ms | {others} |",
            problem.name,
            rounded(error, 2),
            rounded(1e3 * seconds, 2)
        );
    }
}
