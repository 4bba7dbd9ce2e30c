//! Extremely randomized trees (Geurts, Ernst and Wehenkel 2006). Each is grown on most of the rows, so that
//! the rest can judge it.

use anfis_core::random::{self, Generator, RngExt};
use anfis_core::{Matrix, Samples, UncheckedSamples};

use crate::recipe;
use crate::standard::Standard;

/// So many rows pass through all trees at a time, and so many descend one tree side by side, so that the
/// processor need not wait for any one step.
const CACHED_ROWS: usize = 512;
const ABREAST: usize = 16;

/// A leaf is its own first child, with a threshold that no value passes.
#[derive(Clone, Copy)]
struct Node {
    threshold: f64,
    input: u32,
    /// The second child, for values above the threshold, follows it.
    first_child: u32,
}

struct Tree {
    nodes: Vec<Node>,
    /// For each node, the mean of each target.
    means: Vec<f64>,
}

pub(crate) struct Forest {
    trees: Vec<Tree>,
    /// Each training row as the trees that have not seen it predict it.
    pub left_out: Matrix,
}

impl Forest {
    pub fn fit(data: &Standard, generator: &mut Generator) -> Self {
        let outputs = data.targets.columns();
        let inputs = data.inputs.columns();
        let columns: Vec<Vec<f64>> = (0..inputs).map(|input| data.inputs.column(input).collect()).collect();
        let tries = match data.has_classes {
            true => recipe::TRIED_ROOTS * (inputs as f64).sqrt(),
            false => recipe::TRIED_SHARE * inputs as f64,
        };
        let grower = Grower { data, columns, tries: (tries.ceil() as usize).min(recipe::MOST_TRIED) };
        let mut sums = vec![0.0; data.rows() * outputs];
        let mut counts = vec![0.0_f64; data.rows()];
        let mut trees = Vec::new();
        let mut order = Vec::new();
        for turn in (0..recipe::TURNS).cycle().take(recipe::TREES) {
            if turn == 0 {
                order = random::permutation(data.rows(), generator);
            }
            let unseen = turn * order.len() / recipe::TURNS..(turn + 1) * order.len() / recipe::TURNS;
            let tree = grower.grow(&mut [&order[..unseen.start], &order[unseen.end..]].concat(), generator);
            for &row in &order[unseen] {
                tree.add_predictions(&data.inputs[row], inputs, &mut sums[row * outputs..][..outputs]);
                counts[row] += 1.0;
            }
            trees.push(tree);
        }
        for (sums, count) in sums.chunks_exact_mut(outputs).zip(counts) {
            sums.iter_mut().for_each(|sum| *sum /= count);
        }
        Self { trees, left_out: Matrix::computed(sums, outputs) }
    }

    pub fn predict(&self, inputs: &Samples) -> Matrix {
        let outputs = self.left_out.columns();
        let mut sums = vec![0.0; inputs.rows() * outputs];
        for (rows, sums) in
            inputs.values().chunks(CACHED_ROWS * inputs.columns()).zip(sums.chunks_mut(CACHED_ROWS * outputs))
        {
            self.trees.iter().for_each(|tree| tree.add_predictions(rows, inputs.columns(), sums));
        }
        sums.iter_mut().for_each(|sum| *sum /= self.trees.len() as f64);
        Matrix::computed(sums, outputs)
    }
}

impl Tree {
    fn add_predictions(&self, rows: &[f64], width: usize, sums: &mut [f64]) {
        let outputs = self.means.len() / self.nodes.len();
        for (rows, sums) in rows.chunks(ABREAST * width).zip(sums.chunks_mut(ABREAST * outputs)) {
            let mut places = [0_u32; ABREAST];
            let mut has_moved = true;
            while std::mem::take(&mut has_moved) {
                for (place, row) in places.iter_mut().zip(rows.chunks_exact(width)) {
                    let node = self.nodes[*place as usize];
                    let next = node.first_child + u32::from(row[node.input as usize] > node.threshold);
                    has_moved |= next != *place;
                    *place = next;
                }
            }
            for (place, sums) in places.iter().zip(sums.chunks_exact_mut(outputs)) {
                let means = &self.means[*place as usize * outputs..][..outputs];
                sums.iter_mut().zip(means).for_each(|(sum, mean)| *sum += mean);
            }
        }
    }
}

struct Grower<'a> {
    data: &'a Standard,
    columns: Vec<Vec<f64>>,
    /// The inputs that are tried at each node.
    tries: usize,
}

impl Grower<'_> {
    fn grow(&self, rows: &mut [usize], generator: &mut Generator) -> Tree {
        let outputs = self.data.targets.columns();
        let leaf = |place: usize| Node { threshold: f64::INFINITY, input: 0, first_child: place as u32 };
        let mut tree = Tree { nodes: vec![leaf(0)], means: vec![0.0; outputs] };
        let mut inputs: Vec<usize> = (0..self.columns.len()).collect();
        let mut scratch = Scratch::default();
        let mut waiting = vec![(0, rows)];
        while let Some((place, rows)) = waiting.pop() {
            scratch.load(self.data, rows, &mut tree.means[place * outputs..][..outputs]);
            let first = &self.data.targets[rows[0]];
            if rows.len() < recipe::FEWEST_TO_SPLIT
                || rows.iter().all(|&row| self.data.targets[row] == *first)
            {
                continue;
            }
            let Some((input, threshold)) = self.best_split(rows, &mut inputs, &mut scratch, generator) else {
                continue;
            };
            let mut below = 0;
            for at in 0..rows.len() {
                let is_below = self.columns[input][rows[at]] <= threshold;
                rows.swap(at, below);
                below += usize::from(is_below);
            }
            let child = tree.nodes.len();
            tree.nodes[place] = Node { threshold, input: input as u32, first_child: child as u32 };
            tree.nodes.extend([leaf(child), leaf(child + 1)]);
            tree.means.resize(tree.nodes.len() * outputs, 0.0);
            let (left, right) = rows.split_at_mut(below);
            waiting.extend([(child, left), (child + 1, right)]);
        }
        tree
    }

    /// Of some inputs that vary here, each with a random threshold, the one that explains the most variance.
    fn best_split(
        &self,
        rows: &[usize],
        inputs: &mut [usize],
        scratch: &mut Scratch,
        generator: &mut Generator,
    ) -> Option<(usize, f64)> {
        let (mut best, mut highest, mut tried) = (None, -1.0, 0);
        for at in 0..inputs.len() {
            inputs.swap(at, generator.random_range(at..inputs.len()));
            let column = &self.columns[inputs[at]];
            scratch.values.clear();
            scratch.values.extend(rows.iter().map(|&row| column[row]));
            let (mut low, mut high) = (f64::MAX, f64::MIN);
            for &value in &scratch.values {
                low = if value < low { value } else { low };
                high = if value > high { value } else { high };
            }
            let threshold = low + (high - low) * generator.random::<f64>();
            if threshold >= high {
                continue;
            }
            let gain = scratch.gain(threshold);
            // Two inputs often part a few rows alike, and rounding must not choose between them.
            if gain > highest * (1.0 + 1e-9) {
                (best, highest) = (Some((inputs[at], threshold)), gain);
            }
            tried += 1;
            if tried == self.tries {
                break;
            }
        }
        best
    }
}

/// The rows of one node, packed.
#[derive(Default)]
struct Scratch {
    values: Vec<f64>,
    weights: Vec<f64>,
    total: f64,
    /// For each target that varies here, each row's weighted departure from the node's mean.
    departures: Vec<f64>,
}

impl Scratch {
    fn load(&mut self, data: &Standard, rows: &[usize], means: &mut [f64]) {
        self.weights.clear();
        self.weights.extend(rows.iter().map(|&row| data.weights[row]));
        self.total = self.weights.iter().sum();
        self.departures.clear();
        let outputs = means.len();
        for (output, mean) in means.iter_mut().enumerate() {
            let cells = rows.iter().map(|&row| data.targets[row][output]).zip(&self.weights);
            *mean = cells.clone().map(|(target, weight)| target * weight).sum::<f64>() / self.total;
            let mirrors_the_first = data.has_classes && outputs == 2 && output == 1;
            let first = data.targets[rows[0]][output];
            if !mirrors_the_first && cells.clone().any(|(target, _)| target != first) {
                self.departures.extend(cells.map(|(target, weight)| weight * (target - *mean)));
            }
        }
    }

    fn gain(&self, threshold: f64) -> f64 {
        let below = |amounts: &[f64]| {
            let cells = self.values.iter().zip(amounts);
            cells.map(|(&value, amount)| f64::from(value <= threshold) * amount).sum::<f64>()
        };
        let weight = below(&self.weights);
        let squares: f64 = self.departures.chunks_exact(self.values.len()).map(|it| below(it).powi(2)).sum();
        squares / (weight * (self.total - weight)).max(1e-30)
    }
}
