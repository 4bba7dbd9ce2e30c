//! `cargo bench`: the loops that everything else rests on.
#![allow(missing_docs)]

use std::time::{Duration, Instant};

use anfis::{ShapeKind, Trainer};
use anfis_benches::{
    Job, Rules, automatic_epochs, c_means, clustering, gram, inference, model, one_row, training,
};
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

const GRID: Rules = Rules::Grid(2, ShapeKind::Gaussian);

fn hot_paths(criterion: &mut Criterion) {
    let jobs: [(_, fn() -> Job); _] = [
        ("c-means iteration, 1,000 x 4 x 3", || c_means(1000, 4, 3, "")),
        ("c-means iteration, 100,000 x 8 x 10", || c_means(100_000, 8, 10, "")),
        ("kernel c-means iteration, 100,000 x 8 x 10", || c_means(100_000, 8, 10, "kernel=gaussian")),
        ("subtractive, 20,000 x 8", || clustering(20_000, 8, "method=subtractive")),
        ("subtractive by all pairs, 20,000 x 8", || {
            clustering(20_000, 8, "method=subtractive all_pairs=true")
        }),
        ("hybrid epoch, 500 x 4, 16 rules", || training(500, 4, 1, GRID, Trainer::hybrid())),
        ("hybrid epoch, 20,000 x 4, 16 rules", || training(20_000, 4, 1, GRID, Trainer::hybrid())),
        ("Gram product of that epoch", || gram(20_000, 81)),
        ("automatic epoch, 20,000 x 8, 32 rules", || automatic_epochs(20_000, 8, 32)),
        ("backprop epoch, 20,000 x 8, 32 rules", || {
            training(20_000, 8, 1, Rules::Clusters(32), Trainer::backprop())
        }),
        ("inference, 1,000,000 x 4, 16 rules", || inference(1_000_000, 4, 1, GRID)),
        ("one row, 4 inputs, 16 rules", || one_row(model(4, GRID))),
    ];
    let mut group = criterion.benchmark_group("anfis");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(3));
    for (name, make) in jobs {
        let job = std::cell::LazyCell::new(make);
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|count| {
                let job = &*job;
                let started = Instant::now();
                job(count as usize);
                started.elapsed()
            });
        });
    }
}

criterion_group!(benches, hot_paths);
criterion_main!(benches);
