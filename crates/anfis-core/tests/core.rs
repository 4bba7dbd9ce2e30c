//! Samples, scaling, splits, passes and vector math.

use anfis_core::parallel::Pass;
use anfis_core::simd::{Column, Real, TILE};
use anfis_core::split::Splitter;
use anfis_core::{AsSamples, ColumnSummary, Samples, Scaling, Tiles, UncheckedScaling, check, vectorized};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn relative_error(found: f64, exact: f64) -> f64 {
    (found - exact).abs() / exact.abs().max(f64::MIN_POSITIVE)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn exp_is_within_three_units_in_the_last_place(x in prop::array::uniform32(-708.0..709.0)) {
        let found = vectorized!(simd => Column(x).load(simd).exp().store());
        for (x, found) in x.iter().zip(found.0) {
            prop_assert!(relative_error(found, f64::exp(*x)) <= 3.0 * f64::EPSILON);
        }
    }

    #[test]
    fn rough_exp_keeps_its_bound(x in prop::array::uniform32(-100.0..0.0)) {
        let found = vectorized!(simd => Column(x).load(simd).exp_roughly(-100.0).store());
        for (x, found) in x.iter().zip(found.0) {
            prop_assert!(relative_error(found, f64::exp(*x)) < 1e-4);
        }
    }

    #[test]
    fn exp_m1_keeps_its_digits_near_zero(magnitudes in prop::array::uniform32(-60.0..6.0)) {
        let x = magnitudes.map(|magnitude| -f64::exp(magnitude));
        let found = vectorized!(simd => Column(x).load(simd).exp_m1().store());
        for (x, found) in x.iter().zip(found.0) {
            prop_assert!(relative_error(found, x.exp_m1()) <= 5.0 * f64::EPSILON);
        }
    }

    #[test]
    fn ln_is_within_three_units_in_the_last_place(logs in prop::array::uniform32(-1.0..1.0), scale in -9..3) {
        let x = logs.map(|log: f64| f64::exp(7.0 * log * 10f64.powi(scale)));
        let found = vectorized!(simd => Column(x).load(simd).ln().store());
        for (x, found) in x.iter().zip(found.0) {
            prop_assert!(relative_error(found, f64::ln(*x)) <= 3.0 * f64::EPSILON);
        }
    }

    #[test]
    fn folds_hold_out_every_row_once(keys in prop::collection::vec(0..40usize, 60..120), seed: u64) {
        for splitter in [Splitter::Shuffled, Splitter::Stratified(&keys), Splitter::Grouped(&keys)] {
            let folds = splitter.folds(keys.len(), 4, seed).unwrap();
            let mut tested: Vec<usize> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
            tested.sort_unstable();
            prop_assert_eq!(tested, (0..keys.len()).collect::<Vec<_>>());
            prop_assert!(folds.iter().all(|fold| fold.train.len() + fold.test.len() == keys.len()));
        }
    }

    #[test]
    fn groups_stay_together(groups in prop::collection::vec(0..20usize, 60..120), seed: u64) {
        let splitter = Splitter::Grouped(&groups);
        let mut splits = splitter.folds(groups.len(), 3, seed).unwrap();
        splits.push(splitter.hold_out(groups.len(), 0.3, seed).unwrap());
        for split in splits {
            prop_assert!(!split.test.is_empty());
            prop_assert!(split.test.iter().all(|&a| split.train.iter().all(|&b| groups[a] != groups[b])));
        }
    }
}

#[test]
fn exp_handles_the_ends_of_its_range() {
    let mut x = Column::ZERO;
    x[..3].copy_from_slice(&[f64::NEG_INFINITY, -1e4, f64::INFINITY]);
    let found = vectorized!(simd => x.load(simd).exp().store());
    assert_eq!((found[0], found[1], found[3]), (0.0, 0.0, 1.0));
    assert!(found[2].is_finite() && found[2] > 1e307);
}

#[test]
fn stratified_splits_keep_class_shares_and_lone_rows() {
    let classes: Vec<usize> = [vec![0; 80], vec![1; 20], vec![2]].concat();
    let split = Splitter::Stratified(&classes).hold_out(101, 0.5, 3).unwrap();
    let held = |class| split.test.iter().filter(|&&row| classes[row] == class).count();
    assert_eq!((held(0), held(1), held(2)), (40, 10, 0));
}

#[test]
fn time_order_never_trains_on_the_future() {
    assert_eq!(Splitter::InTimeOrder.hold_out(10, 0.2, 0).unwrap().test, [8, 9]);
    let folds = Splitter::InTimeOrder.folds(6, 2, 0).unwrap();
    assert_eq!((&folds[0].train[..], &folds[0].test[..]), (&[0, 1][..], &[2, 3][..]));
    assert_eq!((&folds[1].train[..], &folds[1].test[..]), (&[0, 1, 2, 3][..], &[4, 5][..]));
}

#[test]
fn a_pass_has_the_same_bits_on_any_thread_count() {
    let sum_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Pass::new(100_003, 1000).fold(|rows| rows.map(|row| (row as f64).sin()).sum::<f64>()))
    };
    assert_eq!(sum_on(1).to_bits(), sum_on(3).to_bits());
    assert!((sum_on(2) - (0..100_003).map(|row| f64::from(row).sin()).sum::<f64>()).abs() < 1e-9);
}

#[test]
fn fill_reaches_every_item() {
    let mut out = vec![0; 2 * 1001 - 1];
    Pass::new(1001, 100_000).fill(&mut out, 2, |items, block| {
        items.zip(block.chunks_mut(2)).for_each(|(item, pair)| pair.fill(item));
    });
    assert!(out.iter().enumerate().all(|(at, &item)| item == at / 2));
}

#[test]
fn errors_name_the_cause() {
    let message = |values: &[f64], columns| Samples::new(values, columns).unwrap_err().to_string();
    assert_eq!(
        message(&[0.0, 1.0, f64::NAN, 2.0], 2),
        "row 2, column 1 is NaN; values must be finite and within ±1e100"
    );
    assert_eq!(message(&[0.0; 3], 2), "3 values do not fill rows of 2");
    assert_eq!(
        vec![vec![1.0], vec![1.0, 2.0]].as_samples().unwrap_err().to_string(),
        "expected 1 values in every row, but got 2"
    );
    assert_eq!(
        check::positive("radius", f64::NAN).unwrap_err().to_string(),
        "`radius` must be finite and above 0, but is NaN"
    );
}

#[test]
fn arrays_of_rows_are_viewed_in_place() {
    let rows = [[1.0, 2.0], [3.0, 4.0]];
    assert_eq!(rows.as_samples().unwrap().values().as_ptr(), rows[0].as_ptr());
}

#[test]
fn scaling_survives_an_offset_and_a_constant_column() {
    let rows = [[1e9 + 1.0, 7.0], [1e9 + 3.0, 7.0]];
    let data = rows.as_samples().unwrap();
    let scaling = Scaling::standard(&ColumnSummary::of(&data));
    assert_eq!(scaling.apply(&data).values(), [-1.0, 0.0, 1.0, 0.0]);
    assert_eq!(scaling.restore(&scaling.apply(&data)), data);
}

#[test]
fn padding_rows_weigh_nothing() {
    let values: Vec<f64> = (0..=TILE).map(|row| row as f64).collect();
    let tiles = Tiles::new(&values.as_samples().unwrap(), None);
    assert_eq!((tiles.count(), tiles.total_weight()), (2, 33.0));
    assert_eq!(tiles.tile(1), [Column([32.0; TILE])]);
}

#[cfg(all(feature = "ndarray", feature = "faer"))]
#[test]
fn other_libraries_matrices_read_row_by_row() {
    let array = ndarray::array![[1.0, 2.0], [3.0, 4.0]];
    assert_eq!(array.as_samples().unwrap().values().as_ptr(), array.as_ptr());
    assert_eq!(array.t().as_samples().unwrap().values(), [1.0, 3.0, 2.0, 4.0]);
    assert_eq!(faer::mat![[1.0, 2.0], [3.0, 4.0]].as_samples().unwrap().values(), [1.0, 2.0, 3.0, 4.0]);
}
