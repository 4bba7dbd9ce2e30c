//! The "if" parts of rules: from inputs to each rule's strength. They know nothing of what rules
//! conclude, or of how strengths become an answer.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use anfis_core::simd::{Column, Lanes, Real, Simd};
use anfis_core::vectorized;
use anfis_rules::{And, Antecedent, Connective, Input, Or, Rule, RuleBase, Shape, ShapeKind};

use crate::Operator;
use crate::working::{LOWER, Working};

/// A set with the input it lies on.
#[derive(Clone, Copy, Debug)]
pub struct PlacedSet {
    /// The input.
    pub input: usize,
    /// The membership function.
    pub shape: Shape,
}

/// One condition of a rule.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// An index into [`Premises::sets`].
    pub set: usize,
    /// Whether the degree is `1 − μ`.
    pub negated: bool,
}

impl Link {
    /// The condition's degree, given the set's.
    #[inline(always)]
    pub fn apply<R: Real>(self, degree: R) -> R {
        if self.negated { degree.complement() } else { degree }
    }
}

/// One rule's "if" part.
#[derive(Clone, Debug)]
pub struct Premise {
    /// Its conditions, as a range of [`Premises::links`].
    pub links: Range<usize>,
    /// How they are joined.
    pub operator: Operator,
    /// The factor on its strength.
    pub weight: f64,
    pub(crate) log_weight: f64,
}

/// A Gaussian condition, as the term `((x − center) · scale)²` of its rule's exponent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Factor {
    pub input: usize,
    pub center: f64,
    pub scale: f64,
    /// In the exponent of the lower strength, the term is times this power, and plus this penalty.
    pub lower_power: f64,
    pub lower_penalty: f64,
}

/// Scratch for one tile.
#[derive(Clone, Debug)]
pub struct Firing {
    /// Each set's degree. Fused Gaussians leave these at zero.
    pub degrees: Vec<Column>,
    /// Each rule's strength, or once they are normalized, its share.
    pub shares: Vec<Column>,
    /// 1 where no rule fires and none stands in, and 0 elsewhere.
    pub(crate) silent: Option<Column>,
    /// What a network that goes by terms uses in place of the above.
    pub working: Working<Column>,
}

/// The "if" parts of some rules, flattened.
#[derive(Clone, Debug)]
pub struct Premises {
    sets: Vec<PlacedSet>,
    links: Vec<Link>,
    rules: Vec<Premise>,
    /// One for each link, if every rule is a product of Gaussians.
    pub(crate) factors: Option<Vec<Factor>>,
    spans: Vec<f64>,
    is_type_2: bool,
}

impl Premises {
    /// Those of all rules of a rule base.
    pub fn of(base: &RuleBase) -> Self {
        Self::new(base.inputs(), base.rules().iter().map(Rule::antecedent), base.logic().and, base.logic().or)
    }

    /// Flattens antecedents that have passed [`Antecedent::check`]. Sets keep their order, input by input.
    pub fn new<'a>(
        inputs: &[Input],
        antecedents: impl IntoIterator<Item = Antecedent<'a>>,
        and: And,
        or: Or,
    ) -> Self {
        let mut sets = Vec::new();
        let mut first_set = Vec::new();
        for (at, input) in inputs.iter().enumerate() {
            first_set.push(sets.len());
            sets.extend(input.sets.iter().map(|set| PlacedSet { input: at, shape: set.shape }));
        }
        let mut links = Vec::new();
        let mut rules = Vec::new();
        for Antecedent { conditions, connective, weight } in antecedents {
            let start = links.len();
            for condition in conditions {
                links.push(Link {
                    set: first_set[condition.input] + condition.set,
                    negated: condition.negated,
                });
            }
            let operator = match (connective, and, or) {
                _ if conditions.len() <= 1 => Operator::Product,
                (Connective::And, And::Product, _) => Operator::Product,
                (Connective::And, And::Minimum, _) => Operator::Minimum,
                (Connective::Or, _, Or::Probabilistic) => Operator::Probabilistic,
                (Connective::Or, _, Or::Maximum) => Operator::Maximum,
            };
            rules.push(Premise { links: start..links.len(), operator, weight, log_weight: weight.ln() });
        }
        let is_gaussian = |shape: &Shape| {
            shape.kind() == ShapeKind::Gaussian && shape.lower().is_none_or(|it| it.lags()[0] == it.lags()[1])
        };
        let is_type_2 = sets.iter().any(|set| set.shape.lower().is_some());
        let gaussian_products = !rules.is_empty()
            && rules.iter().all(|rule| rule.operator == Operator::Product && rule.weight > 0.0)
            && links.iter().all(|link| !link.negated && is_gaussian(&sets[link.set].shape));
        let span = |(low, high): (f64, f64)| if high > low { high - low } else { 1.0 };
        let spans = inputs.iter().map(|input| span(input.range)).collect();
        let mut premises =
            Self { sets, links, rules, factors: gaussian_products.then(Vec::new), spans, is_type_2 };
        // This derives the factors from the sets.
        premises.change_sets(|_| {});
        premises
    }

    /// One rule without conditions.
    pub(crate) fn always(inputs: usize) -> Self {
        let rules = vec![Premise { links: 0..0, operator: Operator::Product, weight: 1.0, log_weight: 0.0 }];
        Self {
            sets: Vec::new(),
            links: Vec::new(),
            rules,
            factors: None,
            spans: vec![1.0; inputs],
            is_type_2: false,
        }
    }

    /// Every set, input by input.
    #[inline]
    pub fn sets(&self) -> &[PlacedSet] {
        &self.sets
    }

    /// Every condition, rule by rule.
    #[inline]
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Every rule.
    #[inline]
    pub fn rules(&self) -> &[Premise] {
        &self.rules
    }

    /// The number of inputs.
    #[inline]
    pub fn inputs(&self) -> usize {
        self.spans.len()
    }

    /// Whether any set has a lower function.
    #[inline]
    pub fn is_type_2(&self) -> bool {
        self.is_type_2
    }

    /// Gives the inputs, from which these premises were made, the present shapes.
    pub(crate) fn write_sets(&self, inputs: &mut [Input]) {
        let sets = inputs.iter_mut().flat_map(|input| &mut input.sets);
        sets.zip(&self.sets).for_each(|(set, trained)| set.shape = trained.shape);
    }

    /// The length of each input's range, or 1 where that is empty.
    pub fn spans(&self) -> &[f64] {
        &self.spans
    }

    /// Lets a trainer change the sets' parameters, though not their kinds.
    pub fn change_sets(&mut self, change: impl FnOnce(&mut [PlacedSet])) {
        change(&mut self.sets);
        if let Some(factors) = &mut self.factors {
            factors.clear();
            factors.extend(self.links.iter().map(|link| {
                let PlacedSet { input, shape } = &self.sets[link.set];
                Factor {
                    input: *input,
                    center: shape.parameters()[1],
                    scale: FRAC_1_SQRT_2 / shape.parameters()[0],
                    lower_power: shape.lower().map_or(1.0, |lower| lower.powers()[0]),
                    lower_penalty: shape.lower().map_or(0.0, |lower| -lower.scale().ln()),
                }
            }));
        }
    }

    /// The rough number of arithmetic operations for one row.
    pub fn cost(&self) -> usize {
        3 * self.links.len() + 24 * if self.fused().is_some() { self.rules.len() } else { self.sets.len() }
    }

    /// Fresh scratch.
    pub fn firing(&self) -> Firing {
        Firing {
            degrees: vec![Column::ZERO; self.sets.len()],
            shares: vec![Column::ZERO; self.rules.len()],
            silent: None,
            working: Working::new(),
        }
    }

    /// A grid has fewer sets than rules, so it takes fewer exponentials set by set.
    pub(crate) fn fused(&self) -> Option<&[Factor]> {
        self.factors.as_deref().filter(|_| self.sets.len() + 1 >= self.rules.len())
    }

    /// Computes each set's degree and each rule's weighted strength, for a tile of inputs.
    pub fn fire(&self, tile: &[Column], firing: &mut Firing) {
        vectorized!(simd => {
            self.fire_sets(simd, tile, firing);
        });
    }

    /// The same, and returns the total strength.
    #[inline(always)]
    pub(crate) fn fire_sets<S: Simd>(&self, simd: S, tile: &[Column], firing: &mut Firing) -> Lanes<S> {
        firing.silent = None;
        for (set, degree) in self.sets.iter().zip(&mut firing.degrees) {
            *degree = set.shape.degree(tile[set.input].load(simd)).store();
        }
        let mut total = Lanes::splat(simd, 0.0);
        for (rule, share) in self.rules.iter().zip(&mut firing.shares) {
            let strength = self.joined(
                rule,
                total,
                #[inline(always)]
                |link| firing.degrees[link.set].load(simd),
            ) * rule.weight;
            total += strength;
            *share = strength.store();
        }
        total
    }

    /// A rule's strength before its weight, from the degree of each condition's set. `like` only gives the
    /// type.
    #[inline(always)]
    pub fn joined<R: Real>(&self, rule: &Premise, like: R, degree_of: impl Fn(Link) -> R) -> R {
        let operator = rule.operator;
        let mut strength = like.constant(rule.operator.identity());
        for link in &self.links[rule.links.clone()] {
            let degree = degree_of(*link);
            // One well-predicted branch for the usual case is much faster on a lone row.
            let is_usual = operator == Operator::Product && !link.negated;
            strength = if is_usual { strength * degree } else { operator.join(strength, link.apply(degree)) };
        }
        strength
    }

    /// The logarithm of one side of a rule's strength on one row.
    pub(crate) fn log_strength(&self, rule: &Premise, side: usize, x: &impl Fn(usize) -> f64) -> f64 {
        let logs = self.links[rule.links.clone()].iter().map(|link| {
            let set = &self.sets[link.set];
            let x = x(set.input);
            let is_lower = self.side_of(*link, side) == LOWER;
            let log = if is_lower { set.shape.log_lower_degree(x) } else { set.shape.log_degree(x) };
            if link.negated { (-log.min(0.0).exp_m1()).ln() } else { log }
        });
        logs.fold(rule.operator.identity().ln(), |a, b| rule.operator.join_logs(a, b)) + rule.log_weight
    }
}

/// Takes one more Gaussian condition into minus the logarithm of a rule's strength.
///
/// Inference on tiles, inference on one row and Chiu's tuning each lay rules out in their own way,
/// and share this formula.
#[inline(always)]
pub fn with_gaussian<R: Real>(exponent: R, scaled_gap: R) -> R {
    scaled_gap.times_plus(scaled_gap, exponent)
}
