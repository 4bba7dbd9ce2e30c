//! A draft as a rule base: a zero-order Sugeno system whose output is the weighted sum.

use anfis_core::Result;
use anfis_rules::generate::Variables;
use anfis_rules::{
    Combine, Condition, Connective, Consequent, Logic, Rule, RuleBase, Words, level_conditions,
};

use crate::draft::{Draft, Test};
use crate::features::Feature;

/// The draft's points must be in the outputs' units. The starts come last, as a rule without conditions.
pub(crate) fn rule_base(draft: &Draft, features: &[Feature], variables: &Variables) -> Result<RuleBase> {
    let Variables { mut inputs, mut outputs } = variables.clone();
    let words: Vec<Words> =
        draft.peaks.iter().map(|peaks| Words::usual(peaks.iter().map(|peak| peak.at).collect())).collect();
    for (feature, words) in features.iter().zip(&words) {
        if let Feature::Number(number) = feature {
            inputs[number.input].sets = words.sets();
        }
    }
    // Of two classes, only the second has a score.
    let unscored = outputs.len() - draft.starts.len();
    let mut rule = |conditions: Vec<Condition>, points: &[f64]| {
        let all = std::iter::repeat_n(&0.0, unscored).chain(points);
        let conclusions = outputs
            .iter_mut()
            .zip(all)
            .map(|(output, &points)| Some(output.add(Consequent::Constant(points))));
        Rule { conditions, connective: Connective::And, weight: 1.0, conclusions: conclusions.collect() }
    };
    let mut rules = Vec::new();
    for own in draft.leading_rules() {
        let mut points = vec![0.0; draft.starts.len()];
        for same in draft.rules.iter().filter(|rule| rule.conditions == own.conditions) {
            points[same.scores.clone()].iter_mut().zip(&same.points).for_each(|(sum, points)| *sum += points);
        }
        let mut conditions = Vec::new();
        for condition in &own.conditions {
            match (&condition.test, &features[condition.feature]) {
                (Test::Words { rise, fall }, Feature::Number(number)) => {
                    let words = &words[condition.feature];
                    let run =
                        words.run(rise.map_or(0, |lower| lower + 1)..=fall.unwrap_or(words.peaks.len() - 1));
                    conditions.push(Condition {
                        input: number.input,
                        set: inputs[number.input].place_of(run),
                        negated: false,
                    });
                }
                (Test::Levels(members), Feature::Levels(indicators)) => {
                    let logs: Vec<f64> = members.iter().map(|&is_in| f64::from(is_in).ln()).collect();
                    conditions.extend(level_conditions(
                        &mut inputs,
                        indicators.clone(),
                        &logs,
                        Connective::And,
                    ));
                }
                _ => unreachable!("a test is made for its feature"),
            }
        }
        rules.push(rule(conditions, &points));
    }
    rules.push(rule(Vec::new(), &draft.starts));
    RuleBase::new(inputs, outputs, rules, Logic { combine: Combine::WeightedSum, ..Logic::default() })
}
