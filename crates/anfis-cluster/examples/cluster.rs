//! Clusters three blobs with only the clustering crate: `cargo run -p anfis-cluster --example cluster`.

use anfis_cluster::{AsSamples, FuzzyCMeans, Kernel, Silent, Subtractive, Validity, choose_count};

fn main() -> anfis_cluster::Result<()> {
    let middles = [[0.0, 0.0], [6.0, 1.0], [3.0, 7.0]];
    let points: Vec<[f64; 2]> = (0..300)
        .map(|at| {
            let ([x, y], angle, reach) = (middles[at % 3], at as f64 * 2.4, at as f64 / 300.0);
            [x + reach * angle.cos(), y + reach * angle.sin()]
        })
        .collect();

    let peaks = Subtractive::new().radius(0.4).kernel(Kernel::gaussian()).fit(&points)?;
    println!("subtractive centers: {:.2?}", peaks.centers().to_rows());

    let clusters = choose_count(&FuzzyCMeans::new(2), &points.as_samples()?, None, &Silent)?.clusters;
    println!("c-means centers:     {:.2?}", clusters.centers().to_rows());
    println!("memberships of (3, 3): {:.2?}", &clusters.memberships(&[[3.0, 3.0]])?[0]);
    println!("{:.3?}", Validity::of(&clusters, &points)?);
    Ok(())
}
