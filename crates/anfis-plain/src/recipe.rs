//! The constants that shape the result, with their reasons. They were chosen on 88 public tables, and the
//! error changes little near them. Costs and gains are in nats of log likelihood.

// What a person can read.

/// The most rules for so many classes, or for numbers with 0.
pub fn most_rules(classes: usize) -> usize {
    (2 * classes).max(16)
}

/// The most classes or targets.
pub const MOST_OUTPUTS: usize = 40;
pub const MOST_CONDITIONS: usize = 3;
pub const MOST_WORDS: usize = 5;
/// A rule gives points to at most so many classes.
pub const MOST_CLASSES_OF_RULE: usize = 4;

// What a part must gain to be kept. The best of many candidates gains something by chance.

/// Numbers get at most a rule for so many rows. More could pass through every row, which no cost outweighs.
pub const ROWS_PER_RULE: usize = 4;
pub const RULE_COST: f64 = 0.6;
/// For each condition after the first.
pub const CONDITION_COST: f64 = 1.8;
/// For a run of words that ends on both sides.
pub const TWO_SIDED_COST: f64 = 1.7;
pub const PEAK_COST: f64 = 1.0;
/// For a rule's points to a further class.
pub const CLASS_COST: f64 = 1.2;
/// A choice of some levels, or of some features, costs this share of the logarithm of the number of such
/// choices.
pub const CHOICE_COST: f64 = 0.5;

/// A teacher has removed much of the noise, so its lesson counts as this many times the real rows.
pub const LESSON_EVIDENCE: f64 = 2.5;
/// The real rows then choose the size. For classes they charge this share of the costs, since a teacher's
/// soft answers leave the points short of what those rows would give.
pub const TAUGHT_CLASS_COSTS: f64 = 0.8;

// The prior.

/// The deviation of a rule's points, in deviations of the target and in log odds.
pub const POINTS_OF_NUMBERS: f64 = 1.2;
pub const POINTS_OF_CLASSES: f64 = 6.0;
/// A ramp adds this to the precision of its rule's points, over the share of the rows that it spans.
pub const STIFFNESS_OF_NUMBERS: f64 = 0.5;
pub const STIFFNESS_OF_CLASSES: f64 = 0.012;
/// Student's t with so many degrees of freedom lets a few rules be large.
pub const FREEDOM: f64 = 6.0;
/// A peak's deviation from where it began, as a share of its first ramp. Free peaks would fit the noise.
pub const PEAK_DEVIATION: f64 = 0.2;
/// Rules that were picked for their gain have too many points, so the finish holds them with this many times
/// the precision. It lets peaks move so many times as far, since no choice rests on them any more.
pub const FINAL_PRECISION: f64 = 4.0;
pub const FINAL_PEAK_FREEDOM: f64 = 2.0;

// The search.

/// It sees at most so many rows. The rules that it finds are then tuned on all.
pub const SEARCH_ROWS: usize = 12_000;
/// Candidates are screened on histograms with so many bins.
pub const BINS: usize = 32;
/// New peaks start at the ends of the range, or at so many places between. More places overfit.
pub const KNOTS: usize = 5;
/// The first two peaks of an input are at least so many knots apart. Later ones can make a ramp steeper.
pub const FIRST_RAMP_KNOTS: usize = 3;
/// A rule is extended only by this many features: those in use, and then the best on their own.
pub const PARTNERS: usize = 24;
/// How many candidates are scored exactly: with one condition, with more, with one fewer, and for another
/// class.
pub const SHORTLIST: [usize; 4] = [20, 36, 10, 6];
/// At most so many of those are tuned for each new rule, each in at most so many steps.
pub const TRIES: usize = 6;
pub const STEPS: usize = 6;
pub const FINAL_STEPS: usize = 8;
/// The search ends once so many more rules have not lowered the total.
pub const PATIENCE: usize = 4;
/// At the largest size it adds so many spare rules and removes as many, at most so many times.
pub const SPARE_RULES: usize = 2;
pub const SPARE_ROUNDS: usize = 3;
/// A lesson has little noise to mislead the search, so a shorter one finds as much.
pub const TAUGHT_PATIENCE: usize = 2;
pub const TAUGHT_SPARE_ROUNDS: usize = 1;
/// It stops exchanging rules after so many additions for each that it may keep.
pub const ADDITIONS_PER_RULE: usize = 4;

// Levenberg-Marquardt. A damping is a share of each peak's own curvature.

pub const FIRST_DAMPING: f64 = 0.25;
/// The quadratic model overrates how far peaks can make up for a new rule, or for a lost one.
pub const DAMPING_OF_GAINS: f64 = 0.15;
pub const DAMPING_OF_LOSSES: f64 = 0.05;
/// A class's curvature vanishes where it is rare, and a full step would leap far past the optimum.
pub const LONGEST_LEAP: f64 = 3.0;
/// A new rule starts with this share of its points, since the others have yet to make room for it.
pub const FIRST_SHARE: f64 = 0.7;

/// A gain that is not worth another step, on so many rows.
pub fn negligible(rows: usize) -> f64 {
    (1e-4 * rows as f64).max(0.1)
}

/// What rounding one number may cost, on so many rows.
pub fn rounding_budget(rows: usize) -> f64 {
    (1e-4 * rows as f64).max(0.3)
}
