//! Every setting of the methods, declared once. The command line makes its flags from this table, and
//! Python its parameters' names and documentation.

/// What settings are given for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// [`Options::fit`](crate::Options::fit).
    Fit,
    /// [`Options::clustering`](crate::Options::clustering).
    Cluster,
    /// [`Options::compare`](crate::Options::compare).
    Compare,
}

/// One setting, as the shells show it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SettingInfo {
    /// Its name in [`Options`](crate::Options). The command line writes it with hyphens.
    pub name: &'static str,
    /// Its name in Python, where scikit-learn's customs give it another.
    pub python_name: &'static str,
    /// What the typed builders call it in their errors, where that differs.
    pub rust_name: &'static str,
    /// What stands for its value in a line of help. A switch has none.
    pub value: Option<&'static str>,
    /// What it does, in a line.
    pub help: &'static str,
    /// What happens without it, where the help does not say.
    pub default: Option<&'static str>,
    /// What it is offered for.
    pub purposes: &'static [Purpose],
    /// Whether few users need it.
    pub is_fine: bool,
}

const fn switch(name: &'static str, purposes: &'static [Purpose], help: &'static str) -> SettingInfo {
    SettingInfo {
        name,
        python_name: name,
        rust_name: name,
        value: None,
        help,
        default: None,
        purposes,
        is_fine: false,
    }
}

const fn setting(
    name: &'static str,
    value: &'static str,
    purposes: &'static [Purpose],
    help: &'static str,
) -> SettingInfo {
    SettingInfo { value: Some(value), ..switch(name, purposes, help) }
}

impl SettingInfo {
    const fn by_default(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    const fn in_python(self, python_name: &'static str) -> Self {
        Self { python_name, ..self }
    }

    const fn in_rust(self, rust_name: &'static str) -> Self {
        Self { rust_name, ..self }
    }

    const fn fine(self) -> Self {
        Self { is_fine: true, ..self }
    }
}

const FIT: &[Purpose] = &[Purpose::Fit];
const CLUSTER: &[Purpose] = &[Purpose::Cluster];
const FIT_OR_COMPARE: &[Purpose] = &[Purpose::Fit, Purpose::Compare];
const FIT_OR_CLUSTER: &[Purpose] = &[Purpose::Fit, Purpose::Cluster];
const ALL: &[Purpose] = &[Purpose::Fit, Purpose::Cluster, Purpose::Compare];

pub(super) const SETTINGS: &[SettingInfo] = &[
    setting(
        "style",
        "NAME",
        FIT,
        "plain for a few short rules, precise for the lowest error, or auto for \
        plain where that costs little",
    )
    .by_default("auto"),
    setting(
        "increasing",
        "A,B",
        FIT,
        "Inputs with which the prediction never falls; this makes the rules plain",
    ),
    setting("decreasing", "A,B", FIT, "Inputs with which it never rises"),
    setting("bounds", "LOW,HIGH", FIT, "What predictions stay within; either end may be left open"),
    setting("threshold", "P", FIT_OR_COMPARE, "Name the second of two classes from this probability on")
        .by_default("0.5"),
    switch("select_inputs", FIT, "Keep the fewest inputs that cross-validate as well as any more"),
    setting("model", "KIND", FIT, "anfis, chiu or fuzzy-functions").by_default("anfis"),
    setting(
        "partition",
        "NAME",
        FIT,
        "Where rules come from: auto, grid, subtractive, kernel-subtractive, fcm, kernel-fcm, \
         gustafson-kessel or gath-geva",
    )
    .by_default("auto"),
    setting(
        "method",
        "NAME",
        CLUSTER,
        "fcm or kernel-fcm for round clusters, gustafson-kessel or gath-geva for long ones, \
         possibilistic, subtractive or kernel-subtractive",
    )
    .by_default("fcm"),
    switch("noise", CLUSTER, "Add a noise cluster, which takes the outliers"),
    switch(
        "standardize_rows",
        CLUSTER,
        "Give each row a mean of 0 and a deviation of 1, to cluster patterns",
    ),
    setting("distance", "NAME", CLUSTER, "The distance between rows: euclidean or cosine")
        .by_default("euclidean"),
    setting(
        "trainer",
        "NAME",
        FIT_OR_COMPARE,
        "How rules are trained: auto, least-squares, hybrid, backprop, online, lm, pso or ga",
    )
    .by_default("auto"),
    switch("type_2", FIT, "Train interval type-2 sets"),
    setting(
        "lock",
        "A,B",
        FIT,
        "Sets, terms, variables or rules of the given system that must not move, such as hot or rule 3",
    ),
    switch("free", FIT, "Let the given system lose its shared terms, order and ranges")
        .in_rust("keep_meaning")
        .fine(),
    setting("rules", "N", FIT_OR_COMPARE, "The number of rules, for any partition but a grid")
        .by_default("chosen")
        .in_python("n_rules"),
    setting("clusters", "N|auto", CLUSTER, "The number of clusters")
        .by_default("chosen")
        .in_python("n_clusters"),
    setting(
        "radius",
        "R",
        ALL,
        "A subtractive cluster's reach as a share of the range, or one per column; Chiu's classifier \
         chooses among several",
    )
    .by_default("0.5, or chosen by Chiu's classifier"),
    setting("mfs", "N", FIT_OR_COMPARE, "Sets per input of a grid, or one count per input")
        .by_default("2")
        .in_python("n_mfs"),
    setting(
        "mf_type",
        "SHAPE",
        FIT_OR_COMPARE,
        "The sets' shape: gaussian, bell, triangle, trapezoid and more, or one per input of a grid",
    ),
    setting("epochs", "N", FIT_OR_COMPARE, "The most passes over the rows; 0 skips Chiu's tuning"),
    setting("preset", "NAME", FIT, "matlab: what MATLAB's anfis does by default"),
    setting(
        "kernel",
        "NAME",
        ALL,
        "The clustering's kernel: gaussian, cauchy, polynomial, fisher, multiple or linear",
    ),
    setting(
        "kernel_width",
        "S",
        ALL,
        "The kernel's width; for a partition, auto chooses it on held-out rows",
    )
    .in_rust("choose_kernel_width"),
    setting("fuzzifier", "M", ALL, "How much c-means clusters overlap")
        .by_default("2, or 1.6 in fuzzy functions; less where that would merge them")
        .in_python("m"),
    setting("scale", "HOW", CLUSTER, "How columns are scaled for the distance: range, standard or none")
        .by_default("range"),
    setting("seed", "N", ALL, "Seeds all that is random").by_default("0").in_python("random_state"),
    setting("validation_fraction", "SHARE", FIT, "The share of rows held out to check the fit")
        .by_default("0.2, and a small table is cross-validated")
        .fine(),
    switch("no_warps", FIT, "Read no input of precise rules on a logarithmic scale").in_rust("warps").fine(),
    switch("balanced", FIT_OR_COMPARE, "Weigh each class equally").fine(),
    setting("class_weight", "LABEL=W", FIT, "Weights of classes, separated by commas").fine(),
    setting("order", "0|1", FIT_OR_COMPARE, "0 for constant consequents, or 1 for linear ones")
        .by_default("1")
        .fine(),
    setting("ridge", "L", FIT, "The penalty of least squares").by_default("chosen").fine(),
    setting(
        "patience",
        "N",
        FIT,
        "Stop after this many epochs without gain on held-out rows, or a tenth on \
        training rows; 0 never does",
    )
    .fine(),
    setting(
        "step",
        "S",
        FIT,
        "The first step of hybrid learning, or the rate of backpropagation or Chiu's tuning",
    )
    .by_default("0.01")
    .fine(),
    setting("step_decrease", "F", FIT, "Hybrid learning's factor after a wavering error")
        .by_default("0.9")
        .fine(),
    setting("step_increase", "F", FIT, "Hybrid learning's factor after a falling error")
        .by_default("1.1")
        .fine(),
    setting("batch", "N", FIT, "Rows per step of backpropagation")
        .by_default("128")
        .in_python("batch_size")
        .fine(),
    setting("population", "N", FIT, "The candidates in each round of pso or ga").by_default("30").fine(),
    setting("forgetting", "F", FIT, "Online learning's discount of the past").by_default("1").fine(),
    switch("two_sided", FIT, "Give each side of a set of Chiu's classifier its own width").fine(),
    switch("improved", FIT, "Use improved fuzzy functions, whose clusters also follow the errors").fine(),
    setting(
        "transforms",
        "A,B",
        FIT,
        "Fuzzy functions' transforms of the membership: identity, square, power, exp or logit",
    )
    .by_default("identity, square and logit")
    .fine(),
    setting("alpha_cut", "A", FIT, "Fuzzy functions ignore memberships below this").by_default("0").fine(),
    setting("neighbors", "N", FIT, "Training rows that judge a new row in improved fuzzy functions")
        .by_default("10")
        .in_python("n_neighbors")
        .fine(),
    setting("squash", "F", FIT_OR_CLUSTER, "Subtractive clustering's squash factor")
        .by_default("1.25")
        .fine(),
    setting("accept", "F", FIT_OR_CLUSTER, "Subtractive clustering's accept ratio").by_default("0.5").fine(),
    setting("reject", "F", FIT_OR_CLUSTER, "Subtractive clustering's reject ratio").by_default("0.15").fine(),
    switch("all_pairs", FIT_OR_CLUSTER, "Compute every potential, and rule out no row by estimates").fine(),
    setting("max_iterations", "N", FIT_OR_CLUSTER, "The most iterations of c-means")
        .by_default("300")
        .in_python("max_iter")
        .fine(),
    setting(
        "tolerance",
        "T",
        FIT_OR_CLUSTER,
        "C-means stops once centers move less than this share of the spread; 0 never does",
    )
    .by_default("1e-5")
    .in_python("tol")
    .fine(),
    setting("init", "HOW", CLUSTER, "Where c-means starts: k-means++ or subtractive")
        .by_default("k-means++")
        .fine(),
    setting("starts", "N", CLUSTER, "How many starts c-means tries")
        .by_default("until several find nothing better")
        .in_python("n_init")
        .fine(),
    setting(
        "noise_distance",
        "D",
        CLUSTER,
        "The distance, in scaled units, beyond which a row is an outlier",
    )
    .by_default("from the clusters' sizes")
    .fine(),
    setting(
        "regularization",
        "ROWS",
        FIT_OR_CLUSTER,
        "How many imaginary rows keep a cluster's shape from going flat",
    )
    .by_default("one per column")
    .fine(),
];
