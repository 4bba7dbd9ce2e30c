//! Every constant of variational learning, with its reason. They are the same for all data.
//!
//! A letter in parentheses is the constant's symbol in `docs/methods.md`. "Searched" marks a value that
//! a search on the tuned tables of `docs/accuracy.md` chose: the reason says what it does, not why that
//! number is best.

// Size of the rule base.

/// The most rules that are kept, unless a count is given: as many as a person might still read.
pub const AUTOMATIC_RULES: usize = 32;
/// Rules that learn from a teacher need no more than this to follow it.
pub const TAUGHT_RULES: usize = 20;
/// The most rules that may be asked for, which keeps a step's buffers in the cache.
pub const MAX_RULES: usize = 1000;
/// A small table starts with a rule for every so many rows, and at least two.
pub const ROWS_PER_RULE: usize = 2;

// Units.

/// Scales, starting centers and pruning look at no more rows than this, so their cost is bounded.
pub const SAMPLE_ROWS: usize = 4096;
/// How far a column's center and unit move from mean and deviation toward median and quantile
/// range, so that a long tail does not squeeze most rows together. Searched.
pub const ROBUSTNESS: f64 = 0.4;
/// The distance from the 10% to the 90% quantile of a normal distribution, in deviations.
pub const QUANTILE_RANGE: f64 = 2.563;
/// The quantile range counts as at least this share of the deviation: it is 0 in a mostly constant column.
pub const NARROWEST_QUANTILES: f64 = 0.1;
/// An input's attention stretches its scaled values, and so lets it weigh more. This share of the
/// attention is dealt evenly, and the rest by how much each input alone says of the target. Searched.
pub const EVEN_ATTENTION: f64 = 0.65;
/// Past this many inputs the even share shrinks, since more of them are likely to be noise.
pub const EVENLY_ATTENDED_INPUTS: f64 = 8.0;
/// What an input says alone is measured on this many bins: enough to see a bend.
pub const RELEVANCE_BINS: usize = 6;
/// The variance that bins would explain by chance is taken off this many times, so that noise scores 0.
pub const CHANCE_MARGIN: f64 = 2.0;
/// Scaled inputs are cut off here, so that one wild cell cannot overflow a step.
pub const FARTHEST_INPUT: f64 = 1e3;

// The start.

/// The first centers come from c-means that is nearly crisp, as it must be in many dimensions. It
/// stops early, since learning moves them anyway.
pub const START_FUZZIFIER: f64 = 1.125;
pub const START_ITERATIONS: usize = 3;
/// The weight of the targets against the inputs there, so that centers spread over the targets' values.
pub const START_TARGET_WEIGHT: f64 = 0.6;
/// Classes count this much more, since their indicators vary less than standardized numbers.
pub const START_CLASS_FACTOR: f64 = 1.7;
/// Inputs and targets are cut off there at so many deviations, so that no center goes to an outlier.
pub const START_INPUT_REACH: f64 = 3.0;
pub const START_TARGET_REACH: f64 = 4.0;
/// Each sharpness starts at the number of inputs to this power, so that many inputs do not make
/// every rule faint. Searched.
pub const START_SHARPNESS_POWER: f64 = -0.35;

// Rule weights.

/// The fixed log weight of the rule without conditions, and the highest that any other may have. Their
/// ratio is far above the 1e-6 at which other engines drop a rule.
pub const BACKGROUND_LOG_WEIGHT: f64 = -6.0;
pub const HIGHEST_LOG_WEIGHT: f64 = 3.0;

// Priors that do not adapt, as variances on scaled data.

/// Wide enough for a center to lie anywhere in the data. Searched.
pub const CENTER_VARIANCE: f64 = 2.0;
/// Lets a rule weigh some times more or less than another. Searched.
pub const LOG_WEIGHT_VARIANCE: f64 = 1.2;
/// Leaves the shared line's constant nearly free, so that it can be the mean or a rare class's odds.
pub const SHARED_CONSTANT_VARIANCE: f64 = 10.0;

// Adapting the other priors.

/// Priors, and the count of parameters that the data determines, are revisited every so many steps.
/// Both change slowly, and cost a division for each parameter.
pub const STEPS_PER_REVIEW: usize = 32;
/// How far a prior's log precision moves toward its target in one review, which smooths the batches' noise.
pub const PRIOR_RATE: f64 = 0.4;
/// The pseudo-counts, and the share in log terms, by which a family's variance keeps to its start, so
/// that it cannot collapse before the rules have learned anything.
pub const FAMILY_POOLING: f64 = 4.0;
pub const FAMILY_ANCHOR: f64 = 0.3;
/// A prior this tight already holds its parameters at zero.
pub const HIGHEST_PRECISION: f64 = 1e6;

// Steps.

/// Adam's usual share of the newest gradient in the momentum.
pub const MOMENTUM_SHARE: f64 = 0.1;
/// Its share in the mean square (v). That is ten times Adam's usual, since v also estimates the curvature,
/// which changes as the noise falls.
pub const SQUARE_SHARE: f64 = 0.01;
/// The part of a prior's pull that also shortens the step.
pub const PRIOR_DAMPING: f64 = 0.3;
/// Added to the root of v, this keeps a step finite where every gradient has been zero.
pub const STEP_FLOOR: f64 = 1e-9;
/// The rate starts at this share of its highest, while v is still a guess.
pub const FIRST_RATE: f64 = 0.05;
/// It rises over one in so many of the steps, and then falls in a line to zero so that the means settle.
pub const RATE_RISE: f64 = 20.0;
/// The draws' deviations are renewed, and centers kept within the data, every so many steps. Doing so at
/// each step would cost a second root for each parameter.
pub const STEPS_PER_RENEWAL: usize = 4;
/// The share of the steps after which priors and draws are at full strength. Before that, rules can grow
/// that a full prior would stop. Searched.
pub const WARM_UP: f64 = 0.25;
/// Normal numbers are slow to make, so they are made once and read from one of this many offsets.
pub const NOISE_OFFSETS: usize = 8192;
/// The observer can cancel every so many steps: about a millisecond.
pub const STEPS_PER_HEARTBEAT: usize = 16;

// Anchors (m), the points around which rules' slopes turn.

/// The rows that each rule covers are tallied on one batch in so many, and anchors move after so many
/// steps. That is often enough to follow the rules, at a small part of a step's cost.
pub const STEPS_PER_TALLY: usize = 8;
pub const STEPS_PER_ANCHOR_MOVE: usize = 64;
/// An anchor moves this share of the way to the mean of those rows, which smooths the tallies.
pub const ANCHOR_RATE: f64 = 0.5;
/// So many imagined rows lie on the anchor, so that the anchor of a faint rule stays.
pub const ANCHOR_INERTIA: f64 = 2.0;
/// After this share of the steps anchors stay, since moving one changes what the prior means.
pub const ANCHORS_STOP: f64 = 0.8;

// The loss.

/// A residual of more than this many noise deviations pulls no harder (δ). Normal noise seldom goes so far.
pub const OUTLIER: f64 = 3.0;
/// δ grows until at most this share of the rows lies beyond it.
/// More are no outliers, but the shape of the noise.
pub const TAIL_SHARE: f64 = 0.01;
/// A batch's share in the running mean of the pull that those rows lose. They are rare, so it is small.
pub const EXCESS_SHARE: f64 = 0.01;
/// A batch's share in the running noise variance, which so averages some thousands of rows.
pub const NOISE_SHARE: f64 = 0.03;
/// Keeps the noise variance of exact data above zero.
pub const LEAST_NOISE: f64 = 1e-9;
/// Fitted parameters make residuals smaller than the noise, by about their number per row. The
/// variance is raised by this times that number (κ). Searched.
pub const OPTIMISM: f64 = 1.5;
/// The noise variance counts as at most this when it scales the jitter, since it starts at 1.
pub const MOST_JITTERED_NOISE: f64 = 0.5;
/// The jitter grows with the root of this over the rows, since few rows are easier to memorize, but by
/// at most this factor, past which it would blur every rule.
pub const JITTER_ROWS: f64 = 1000.0;
pub const MOST_SCARCITY: f64 = 3.0;
/// Log odds are cut off here, where the probability is already 0 in effect.
pub const FARTHEST_LOG_ODDS: f64 = 60.0;

// Pruning.

/// The share of the steps after which conditions and rules are removed. The rest mend the gaps. Searched.
pub const PRUNE_AT: f64 = 0.7;
/// A condition goes if its sharpness is within this many squared deviations of zero.
pub const LEAST_SIGNAL: f64 = 1.0;
/// It also goes if it lowers the log strength by less than this over the whole data, which says nothing.
pub const FLAT: f64 = 0.02;
/// One that has become as flat since is not written out: this is its sharpness times its input's range.
pub const FADED: f64 = 0.14;
/// A rule goes if the log likelihood of all rows falls by less than this without it: as Akaike's
/// criterion charges for two parameters.
pub const NEEDED_NATS: f64 = 2.0;
/// A teacher has removed the noise, so the real rows behind it count this many times. Searched.
pub const TAUGHT_EVIDENCE: usize = 8;
/// That is judged on at most this many rows, so many at a time, which bounds its cost.
pub const JUDGED_ROWS: usize = 2048;
pub const JUDGED_BATCH: usize = 64;
/// Added to a class's curvature `p (1 − p)`, this makes a large change count on a row that is now certain.
pub const LEAST_CURVATURE: f64 = 0.003;

// The history.

/// It has this many points, each measured on at most this many rows, at a small part of the steps' cost.
pub const RECORDS: usize = 20;
pub const RECORDED_ROWS: usize = 512;

// The number of steps. These set the time of a fit, and were searched together.

/// The arithmetic operations to spend on a table of this many rows, whose steps each cost this much.
const BUDGET: f64 = 2.7e9;
const USUAL_ROWS: f64 = 1000.0;
const USUAL_STEP_COST: f64 = 5e5;
/// The budget grows with these powers of the rows and of a step's cost, so more slowly than either.
const BUDGET_ROW_POWER: f64 = 0.7;
const BUDGET_COST_POWER: f64 = 0.3;
/// Past this many rows the budget stops growing, and batches only sample the data.
const BUDGETED_ROWS: usize = 50_000;
/// A small table gets at least this share of the budget, as long as no more steps than so many per row.
const LEAST_BUDGET: f64 = 0.6;
const MOST_STEPS_PER_ROW: usize = 100;
/// Warming up, pruning and settling need this many steps, whatever they cost.
const FEWEST_STEPS: usize = 1000;
/// Learning from a teacher takes this share of the steps that its real rows would.
pub const LESSON_STEPS: f64 = 0.5;
/// A step's cost in operations: for each rule on each row, and for each parameter.
const COST_PER_SHARE: usize = 64;
const COST_PER_PARAMETER: usize = 200;
/// Rows in a batch (B). Tables of fewer rows than this get the smaller, and so more steps.
const BATCH: usize = 128;
const SMALL_BATCH: usize = 64;
const SMALL_TABLE: usize = 600;

/// The constants that differ between numbers and classes. All are searched.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Adam's highest rate for centers, sharpness and weights.
    pub premise_rate: f64,
    /// The same for consequents. Log odds have farther to go than standardized numbers.
    pub consequent_rate: f64,
    /// The variance of the draws as a share of the posterior's (T). Whole draws would drown the signal.
    pub temperature: f64,
    /// The weight of the priors against the data (λ). Draws and jitter do part of their job.
    pub prior_weight: f64,
    /// Noise on the inputs of conditions, in noise deviations. It keeps edges between rules smooth.
    pub jitter: f64,
    /// The starting variance of the prior on sharpness, shared out over the inputs.
    pub sharpness_variance: f64,
    /// The same for a rule's departure from the shared slopes.
    pub slope_variance: f64,
    /// The starting variance of a rule's departure from the shared constant.
    pub constant_variance: f64,
    /// The variance of the shared slopes.
    pub shared_variance: f64,
    /// The pseudo-counts that hold one input's variance near that of all inputs.
    pub pooling: f64,
}

pub const FOR_NUMBERS: Recipe = Recipe {
    premise_rate: 0.03,
    consequent_rate: 0.04,
    temperature: 0.25,
    prior_weight: 0.65,
    jitter: 0.075,
    sharpness_variance: 12.0,
    slope_variance: 0.8,
    constant_variance: 0.4,
    shared_variance: 1.0,
    pooling: 1.5,
};

pub const FOR_CLASSES: Recipe = Recipe {
    premise_rate: 0.045,
    consequent_rate: 0.11,
    temperature: 0.35,
    prior_weight: 0.55,
    jitter: 0.25,
    sharpness_variance: 4.0,
    slope_variance: 10.0,
    constant_variance: 2.5,
    shared_variance: 0.15,
    pooling: 5.0,
};

/// Made-up rows have little noise to guard against.
pub const FOR_TAUGHT_NUMBERS: Recipe =
    Recipe { consequent_rate: 0.03, temperature: 0.1, jitter: 0.15, sharpness_variance: 4.0, ..FOR_NUMBERS };
pub const FOR_TAUGHT_CLASSES: Recipe = Recipe { consequent_rate: 0.165, temperature: 0.14, ..FOR_CLASSES };

/// The rows in a batch, for a table of so many.
pub fn batch_rows(rows: usize) -> usize {
    if rows < SMALL_TABLE { SMALL_BATCH } else { BATCH }
}

/// The steps for a table, where each row's strengths and proposals take so many coefficients.
pub fn steps(rows: usize, rules: usize, coefficients: usize) -> usize {
    let per_row = 2 * coefficients + COST_PER_SHARE * rules;
    let cost = (batch_rows(rows) * per_row + COST_PER_PARAMETER * coefficients) as f64;
    let for_rows = (rows.min(BUDGETED_ROWS) as f64 / USUAL_ROWS).powf(BUDGET_ROW_POWER).max(LEAST_BUDGET);
    let for_cost = (cost / USUAL_STEP_COST).powf(BUDGET_COST_POWER);
    ((BUDGET * for_rows * for_cost / cost) as usize).min(MOST_STEPS_PER_ROW * rows).max(FEWEST_STEPS)
}
