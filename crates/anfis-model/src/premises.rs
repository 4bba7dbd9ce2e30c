//! The "if" parts: from inputs to each rule's share of the answer.
//!
//! Products of unshared Gaussians are fused into one exponent per rule and normalized in the log
//! domain. Any other system evaluates each set once and joins the degrees; the rare row on which
//! every rule underflows or is silent is then redone alone, in the log domain.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use anfis_core::simd::{Column, Lanes, Real, Simd, TILE, softmax};
use anfis_core::vectorized;
use anfis_rules::{And, Combine, Connective, Fallback, Logic, Or, RuleBase, Shape, ShapeKind};

/// Below this total strength, a rule that underflowed could have mattered.
pub(crate) const FAINT: f64 = 1e-200;
/// Keeps an exponent finite when a row is absurdly far from a narrow set.
pub(crate) const FARTHEST: f64 = 1e300;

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

/// How one rule joins its degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `a b`.
    Product,
    /// `min(a, b)`.
    Minimum,
    /// `a + b − a b`.
    Probabilistic,
    /// `max(a, b)`.
    Maximum,
}

impl Operator {
    /// The strength before any condition is joined.
    #[inline(always)]
    pub fn identity(self) -> f64 {
        if matches!(self, Self::Product | Self::Minimum) { 1.0 } else { 0.0 }
    }

    /// Joins two degrees.
    #[inline(always)]
    pub fn join<R: Real>(self, a: R, b: R) -> R {
        match self {
            Self::Product => a * b,
            Self::Minimum => a.min(b),
            Self::Probabilistic => a + b - a * b,
            Self::Maximum => a.max(b),
        }
    }

    fn join_logs(self, a: f64, b: f64) -> f64 {
        let (low, high) = (a.min(b), a.max(b));
        match self {
            Self::Product => a + b,
            Self::Minimum => low,
            Self::Probabilistic if low > f64::NEG_INFINITY => high + ((low - high).exp() - low.exp()).ln_1p(),
            Self::Probabilistic | Self::Maximum => high,
        }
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
}

/// How well the rules cover a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// At least one rule fires.
    Covered,
    /// Every strength underflows, and the relatively strongest rules answer.
    Faint,
    /// No rule fires, and the one whose support is nearest answers.
    NearestRule,
    /// No rule fires, and the answer is the middle of the output's range.
    MiddleOfRange,
}

/// Scratch for one tile.
#[derive(Clone, Debug)]
pub struct Firing {
    /// Each set's degree. Fused Gaussians leave these at zero.
    pub degrees: Vec<Column>,
    /// Each rule's strength, normalized unless the output is a weighted sum.
    pub shares: Vec<Column>,
    /// 1 where the answer is the middle of the range, and 0 elsewhere.
    pub(crate) silent: Option<Column>,
}

/// The "if" parts of some rules, flattened.
#[derive(Clone, Debug)]
pub struct Premises {
    sets: Vec<PlacedSet>,
    links: Vec<Link>,
    rules: Vec<Premise>,
    /// One for each link, if every rule is a product of Gaussians.
    pub(crate) factors: Option<Vec<Factor>>,
    pub(crate) logic: Logic,
    spans: Vec<f64>,
}

impl Premises {
    /// Flattens the given rules of a rule base. Sets keep their order, input by input.
    pub(crate) fn new(base: &RuleBase, chosen: &[usize]) -> Self {
        let (mut sets, mut first_set) = (Vec::new(), Vec::new());
        for (at, input) in base.inputs().iter().enumerate() {
            first_set.push(sets.len());
            sets.extend(input.sets.iter().map(|set| PlacedSet { input: at, shape: set.shape }));
        }
        let (mut links, mut rules, logic) = (Vec::new(), Vec::new(), base.logic());
        for rule in chosen.iter().map(|&rule| &base.rules()[rule]) {
            let start = links.len();
            links.extend(
                rule.conditions
                    .iter()
                    .map(|it| Link { set: first_set[it.input] + it.set, negated: it.negated }),
            );
            let operator = match (rule.connective, logic.and, logic.or) {
                _ if rule.conditions.len() <= 1 => Operator::Product,
                (Connective::And, And::Product, _) => Operator::Product,
                (Connective::And, And::Minimum, _) => Operator::Minimum,
                (Connective::Or, _, Or::Probabilistic) => Operator::Probabilistic,
                (Connective::Or, _, Or::Maximum) => Operator::Maximum,
            };
            rules.push(Premise {
                links: start..links.len(),
                operator,
                weight: rule.weight,
                log_weight: rule.weight.ln(),
            });
        }
        let gaussian_products = !rules.is_empty()
            && logic.combine != Combine::WeightedSum
            && rules.iter().all(|rule| rule.operator == Operator::Product && rule.weight > 0.0)
            && links.iter().all(|link| !link.negated && sets[link.set].shape.kind() == ShapeKind::Gaussian);
        let span = |(low, high): (f64, f64)| if high > low { high - low } else { 1.0 };
        let spans = base.inputs().iter().map(|input| span(input.range)).collect();
        let mut premises =
            Self { sets, links, rules, factors: gaussian_products.then(Vec::new), logic, spans };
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
            logic: Logic::default(),
            spans: vec![1.0; inputs],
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

    /// The length of each input's range, or 1 where that is empty.
    pub fn spans(&self) -> &[f64] {
        &self.spans
    }

    /// Whether the shares of a row add up to 1.
    #[inline]
    pub fn normalizes(&self) -> bool {
        self.logic.combine != Combine::WeightedSum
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
        }
    }

    /// A grid has fewer sets than rules, so it takes fewer exponentials set by set.
    fn fused(&self) -> Option<&[Factor]> {
        self.factors.as_deref().filter(|_| self.sets.len() + 1 >= self.rules.len())
    }

    /// Computes each rule's share for a tile of inputs.
    pub fn fire(&self, tile: &[Column], firing: &mut Firing) {
        firing.silent = None;
        if let Some(factors) = self.fused() {
            return vectorized!(simd => self.fire_gaussians(simd, factors, tile, &mut firing.shares));
        }
        let totals = vectorized!(simd => self.fire_sets(simd, tile, firing));
        for lane in (0..TILE).filter(|&lane| totals.as_ref().is_some_and(|totals| totals[lane] < FAINT)) {
            let coverage =
                self.exact_shares(|input| tile[input][lane], |rule, share| firing.shares[rule][lane] = share);
            if coverage == Coverage::MiddleOfRange {
                firing.silent.get_or_insert(Column::ZERO)[lane] = 1.0;
            }
        }
    }

    #[inline(always)]
    fn fire_gaussians<S: Simd>(&self, simd: S, factors: &[Factor], tile: &[Column], shares: &mut [Column]) {
        for (rule, share) in self.rules.iter().zip(shares.iter_mut()) {
            let mut exponent = Lanes::splat(simd, -rule.log_weight);
            for factor in &factors[rule.links.clone()] {
                let gap = (tile[factor.input].load(simd) - factor.center) * factor.scale;
                exponent = gap.times_plus(gap, exponent);
            }
            *share = (-exponent.at_most(FARTHEST)).store();
        }
        softmax(simd, shares);
    }

    /// Returns the total strengths if any is too faint to normalize by.
    #[inline(always)]
    fn fire_sets<S: Simd>(&self, simd: S, tile: &[Column], firing: &mut Firing) -> Option<Column> {
        for (set, degree) in self.sets.iter().zip(&mut firing.degrees) {
            *degree = set.shape.degree(tile[set.input].load(simd)).store();
        }
        let mut total = Lanes::splat(simd, 0.0);
        for (rule, share) in self.rules.iter().zip(&mut firing.shares) {
            let strength = self.joined(
                rule,
                total,
                #[inline(always)]
                |set| firing.degrees[set].load(simd),
            ) * rule.weight;
            total += strength;
            *share = strength.store();
        }
        if !self.normalizes() {
            return None;
        }
        let per_total = total.at_least(FAINT).recip();
        for share in &mut firing.shares {
            *share = (share.load(simd) * per_total).store();
        }
        if total.smallest() < FAINT { Some(total.store()) } else { None }
    }

    /// A rule's strength before its weight, from the degrees of sets. `like` only gives the type.
    #[inline(always)]
    pub fn joined<R: Real>(&self, rule: &Premise, like: R, degree_of: impl Fn(usize) -> R) -> R {
        let (operator, mut strength) = (rule.operator, like.constant(rule.operator.identity()));
        for link in &self.links[rule.links.clone()] {
            let degree = degree_of(link.set);
            // One well-predicted branch for the usual case is much faster on a lone row.
            let is_usual = operator == Operator::Product && !link.negated;
            strength = if is_usual { strength * degree } else { operator.join(strength, link.apply(degree)) };
        }
        strength
    }

    /// The logarithm of a rule's strength on one row.
    pub(crate) fn log_strength(&self, rule: &Premise, x: &impl Fn(usize) -> f64) -> f64 {
        let logs = self.links[rule.links.clone()].iter().map(|link| {
            let set = &self.sets[link.set];
            let log = set.shape.log_degree(x(set.input));
            if link.negated { (-log.min(0.0).exp_m1()).ln() } else { log }
        });
        logs.fold(rule.operator.identity().ln(), |a, b| rule.operator.join_logs(a, b)) + rule.log_weight
    }

    /// Hands `each` the share of every rule on one row. It is slow but never underflows, and it
    /// allocates nothing.
    pub(crate) fn exact_shares(
        &self,
        x: impl Fn(usize) -> f64,
        mut each: impl FnMut(usize, f64),
    ) -> Coverage {
        let logs = || self.rules.iter().map(|rule| self.log_strength(rule, &x));
        let highest = logs().fold(f64::NEG_INFINITY, f64::max);
        if !self.normalizes() {
            logs().enumerate().for_each(|(rule, log)| each(rule, log.exp()));
            return Coverage::Covered;
        }
        if highest > f64::NEG_INFINITY {
            let total: f64 = logs().map(|log| (log - highest).exp()).sum();
            logs().enumerate().for_each(|(rule, log)| each(rule, (log - highest).exp() / total));
            return if highest.exp() < f64::MIN_POSITIVE { Coverage::Faint } else { Coverage::Covered };
        }
        let candidates = self.rules.iter().enumerate().filter(|(_, rule)| rule.weight > 0.0);
        let distances = candidates.map(|(at, rule)| (at, self.distance_from_support(rule, &x)));
        let nearest = distances
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|_| self.logic.fallback == Fallback::NearestRule);
        (0..self.rules.len())
            .for_each(|rule| each(rule, f64::from(nearest.is_some_and(|(at, _)| at == rule))));
        if nearest.is_some() { Coverage::NearestRule } else { Coverage::MiddleOfRange }
    }

    fn distance_from_support(&self, rule: &Premise, x: &impl Fn(usize) -> f64) -> f64 {
        let gaps = self.links[rule.links.clone()].iter().map(|link| {
            let set = &self.sets[link.set];
            if link.negated {
                0.0
            } else {
                set.shape.distance_from_support(x(set.input)) / self.spans[set.input]
            }
        });
        match rule.operator {
            Operator::Product | Operator::Minimum => gaps.fold(0.0, f64::hypot),
            Operator::Probabilistic | Operator::Maximum => gaps.fold(f64::INFINITY, f64::min),
        }
    }
}
