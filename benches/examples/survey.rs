//! The cost of every feature per unit of work, on one thread and on two, as a Markdown table.
//! Arguments keep only the jobs whose name contains one of them.

use anfis::ShapeKind::{Bell, Gaussian, Triangle};
use anfis::Trainer;
use anfis_benches::Rules::{self, Clusters, Grid};
use anfis_benches::{Job, c_means, clustering, fit, inference, model, one_row, slope, training};

fn count(rules: Rules, inputs: usize) -> usize {
    match rules {
        Grid(sets, _) => sets.pow(inputs as u32),
        Clusters(count) => count,
    }
}

fn main() {
    let filters: Vec<String> = std::env::args().skip(1).collect();
    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    println!("| Job | Two threads, ms | ns per unit | Gain over one thread |\n|---|--:|--:|--:|");
    let time = |name: String, units: usize, make: &dyn Fn() -> Job| {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            let job = make();
            let [one, two] = pools.each_ref().map(|pool| pool.install(|| slope(&job)));
            let [milliseconds, each] =
                [1e3 * two, 1e9 * two / units as f64].map(|it| anfis::rules::rounded(it, 3));
            println!("| {name} | {milliseconds} | {each} | {:.2} |", one / two);
        }
    };

    // A unit is one multiplication and addition of the plain method's inner loop.
    let plain = [
        (101, 1, 2),
        (1003, 4, 3),
        (100_003, 1, 7),
        (100_003, 8, 10),
        (1_000_003, 8, 10),
        (20_011, 64, 32),
        (5003, 500, 9),
        (20_011, 3, 101),
    ];
    let forms = [
        "fuzzifier=1.5",
        "fuzzifier=1.37",
        "kernel=gaussian",
        "kernel=cauchy",
        "kernel=polynomial",
        "kernel=fisher",
        "kernel=multiple",
    ];
    for ((rows, inputs, clusters), settings) in
        plain.map(|size| (size, "")).into_iter().chain(forms.map(|form| (plain[3], form)))
    {
        let name = format!("c-means iteration, {rows} × {inputs} × {clusters} {settings}");
        time(name, rows * clusters * (2 * inputs + 4), &|| c_means(rows, inputs, clusters, settings));
    }
    let forms = ["all_pairs=true", "kernel=gaussian", "kernel=cauchy", "kernel=polynomial", "kernel=fisher"];
    let sizes = [(101, 2), (2003, 8), (20_011, 1), (20_011, 8), (5003, 500), (200_003, 8)];
    for ((rows, inputs), settings) in
        sizes.map(|size| (size, "")).into_iter().chain(forms.map(|form| (sizes[3], form)))
    {
        let name = format!("subtractive, {rows} × {inputs} {settings}");
        time(name, rows * rows / 2 * (inputs + 16), &|| {
            clustering(
                rows,
                inputs,
                &format!("method=subtractive radius={} {settings}", 0.18 * (inputs as f64).sqrt()),
            )
        });
    }

    let systems = [
        (4, 1, Grid(2, Gaussian)),
        (4, 1, Grid(2, Bell)),
        (4, 1, Grid(2, Triangle)),
        (4, 3, Grid(2, Gaussian)),
        (1, 1, Grid(7, Gaussian)),
        (5, 1, Grid(3, Bell)),
        (8, 1, Clusters(20)),
        (500, 1, Clusters(3)),
    ];
    for (inputs, outputs, rules) in systems {
        let label = format!("{inputs} → {outputs}, {rules:?}");
        let width = count(rules, inputs) * (inputs + 1);
        let rows = 40_000_000 / width / 8 + 1;
        time(format!("inference, {rows} × {label}"), rows * width * (outputs + 1), &|| {
            inference(rows, inputs, outputs, rules)
        });
        if outputs == 1 {
            time(format!("one row, {label}"), 2 * width, &|| one_row(model(inputs, rules)));
        }
        time(format!("hybrid epoch, 20011 × {label}"), 20_011 * width * (width / 2 + 8 * outputs), &|| {
            training(20_011, inputs, outputs, rules, Trainer::hybrid())
        });
    }
    for rows in [503, 20_011] {
        let trainers = [
            ("hybrid epoch", Trainer::hybrid(), 80 * 48),
            ("least squares", Trainer::least_squares(), 80 * 48),
            ("Levenberg-Marquardt step", Trainer::levenberg_marquardt(), 80 * 48 + 96 * 56),
            ("backpropagation epoch", Trainer::backprop(), 80 * 8),
            ("online pass", Trainer::online(), 80 * 48),
        ];
        for (name, trainer, units) in trainers {
            time(format!("trainer: {name}, {rows} × 4, 16 bell rules"), rows * units, &|| {
                training(rows, 4, 1, Grid(2, Bell), trainer.clone())
            });
        }
    }

    // From here on, a unit is a row.
    for (rows, inputs) in [(101, 2), (20_011, 8), (200_003, 8)] {
        time(format!("choosing the cluster count, {rows} × {inputs}"), rows, &|| {
            clustering(rows, inputs, "")
        });
    }
    for (rows, inputs, classes) in [
        (101, 1, 0),
        (2003, 8, 0),
        (20_011, 8, 0),
        (1_000_003, 8, 0),
        (5003, 500, 0),
        (20_011, 8, 2),
        (20_011, 8, 10),
    ] {
        time(format!("automatic fit, {rows} × {inputs}, {classes} classes"), rows, &|| {
            fit(rows, inputs, classes, "", false)
        });
    }
    let methods = [
        (3, "model=chiu"),
        (3, "partition=fcm"),
        (0, "partition=fcm"),
        (0, "partition=subtractive radius=1"),
        (0, "model=fuzzy-functions"),
        (3, "model=fuzzy-functions"),
        (0, "model=fuzzy-functions improved=true"),
    ];
    for (classes, settings) in methods {
        for (verb, rows) in [("fit", 1003), ("fit", 100_003), ("predict", 20_011)] {
            time(format!("{verb} {settings}, {rows} × 8, {classes} classes"), rows, &|| {
                fit(rows, 8, classes, settings, verb == "predict")
            });
        }
    }
}
