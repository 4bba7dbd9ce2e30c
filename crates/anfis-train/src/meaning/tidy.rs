//! Trained words as numbers that a person would write, and locked ones exactly as they were.

use anfis_core::Result;
use anfis_rules::{Consequent, FuzzySet, Lower, Role, RuleBase, Shape, Words, rounded};

use super::kept::Meaning;
use super::sets::words_of;

const DIGITS: usize = 4;

/// Rounds places on one variable, without changing their order.
struct Ruler {
    /// The places before training, and the ends of the range.
    marks: Vec<f64>,
    /// The power of ten that is the unit.
    power: i32,
}

impl Ruler {
    /// The unit is at most a thousandth of the range, and a tenth of the least gap between marks.
    fn new(places: impl Iterator<Item = f64>, (low, high): (f64, f64)) -> Self {
        let mut marks: Vec<f64> = places.chain([low, high]).collect();
        marks.sort_by(f64::total_cmp);
        let gaps = marks.array_windows().map(|[a, b]| (b - a) / 10.0);
        let unit = gaps.chain([(high - low) / 1001.0]).filter(|&gap| gap > 0.0).reduce(f64::min);
        Self { marks, power: unit.map_or(-300, |unit| unit.log10().floor() as i32) }
    }

    fn round(&self, value: f64) -> f64 {
        let unit = 10f64.powi(self.power);
        let nearest = self.marks.iter().min_by(|a, b| (*a - value).abs().total_cmp(&(*b - value).abs()));
        if let Some(&mark) = nearest.filter(|mark| (*mark - value).abs() <= unit + 1e-14 * value.abs()) {
            return mark;
        }
        // Parsing gives the double nearest to the decimal, which a product would miss.
        let text = format!("{}e{}", (value / unit).round(), self.power);
        text.parse().ok().filter(|rounded: &f64| rounded.is_finite()).map_or(value, |rounded| rounded + 0.0)
    }
}

fn short(value: f64, original: f64) -> f64 {
    let is_unmoved = (value - original).abs() <= 1e-12 * original.abs();
    if is_unmoved { original } else { rounded(value, DIGITS).parse().unwrap_or(value) }
}

fn positions(set: &FuzzySet) -> impl Iterator<Item = f64> + '_ {
    let parameters = set.shape.parameters().iter().zip(set.shape.kind().roles());
    parameters.filter_map(|(&value, &role)| (role == Role::Position).then_some(value))
}

fn tidied(mut shape: Shape, original: &Shape, ruler: &Ruler) -> Shape {
    let originals = original.parameters().iter().zip(original.kind().roles());
    for (value, (&was, &role)) in shape.parameters_mut().iter_mut().zip(originals) {
        *value = if role == Role::Position { ruler.round(*value) } else { short(*value, was) };
    }
    let lower = shape.lower().zip(original.lower()).map(|(lower, was)| {
        let lags = [0, 1].map(|side| short(lower.lags()[side], was.lags()[side]));
        Lower::new(short(lower.scale(), was.scale()), lags)
    });
    shape.with_lower(lower)
}

impl Meaning {
    /// Both rule bases are in the user's units.
    pub fn tidy(&self, original: &RuleBase, trained: RuleBase) -> Result<RuleBase> {
        let (mut inputs, mut outputs, rules, logic) = trained.into_parts();
        for (input, was) in inputs.iter_mut().zip(original.inputs()) {
            let named = self.named_sets(was);
            let ruler = Ruler::new(named.iter().flat_map(|&set| positions(&was.sets[set])), was.range);
            for set in named {
                input.sets[set].shape = tidied(input.sets[set].shape, &was.sets[set].shape, &ruler);
            }
        }
        // The words of plain rules are false once their sets have moved apart.
        for input in inputs.iter_mut().filter(|it| original.is_plain() && it.category.is_none()) {
            if Words::of(input).is_none() {
                input.sets.iter_mut().for_each(|set| set.name.clear());
            }
        }
        for (at, (output, was)) in outputs.iter_mut().zip(original.outputs()).enumerate() {
            let words = self.words(original, at);
            let value = |consequent: &Consequent| consequent.slopes_and_constant().1;
            let ruler = Ruler::new(words.iter().map(|&term| value(&was.terms[term].consequent)), was.range);
            for term in words {
                let consequent = &mut output.terms[term].consequent;
                *consequent = Consequent::Constant(ruler.round(value(consequent)));
            }
        }
        for &(input, set) in &self.locks.sets {
            // A locked word holds only its peak, which the ruler has put back.
            if !(self.is_kept && words_of(&original.inputs()[input]).is_some()) {
                inputs[input].sets[set].shape = original.inputs()[input].sets[set].shape;
            }
        }
        for &(output, term) in &self.locks.terms {
            outputs[output].terms[term] = original.outputs()[output].terms[term].clone();
        }
        RuleBase::new(inputs, outputs, rules, logic)
    }
}
