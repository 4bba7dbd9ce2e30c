//! A rule base as constant tables in C.

use anfis_core::{Result, Scaling, error};
use anfis_model::{PlacedSet, Premises, Readout, WEAKEST};
use anfis_rules::{
    Aggregation, Combine, Consequent, Fallback, Implication, Input, Lower, Mamdani, POINTS, RuleBase,
    ShapeKind,
};

use crate::names::mamdani_names;

struct Tables {
    text: String,
    float: bool,
}

pub(super) fn tables(base: &RuleBase, readout: Readout, kinds: &[ShapeKind], float: bool) -> Result<String> {
    // A float has too few digits for a formula on values far from zero, such as Unix times.
    let origin =
        |input: &Input| if float { f64::from(input.range.0.midpoint(input.range.1) as f32) } else { 0.0 };
    let origins: Vec<f64> =
        base.inputs().iter().map(origin).map(|it| if it.is_finite() { it } else { 0.0 }).collect();
    let shift = Scaling::try_from(origins.iter().map(|&origin| (origin, 1.0)).collect::<Vec<_>>())?;
    let base = &base.rescaled(&shift, &Scaling::identity(base.outputs().len()))?;
    let premises = &Premises::of(base);
    let mut tables = Tables { text: declarations(base, premises, readout), float };
    tables.inputs(base, &origins)?;
    tables.premises(premises, kinds)?;
    tables.conclusions(base)?;
    match base.mamdani() {
        Some(operators) => tables.mamdani(base, operators)?,
        None => tables.sugeno(base, premises)?,
    }
    if base.is_type_2() {
        tables.lowers(premises.sets())?;
    }
    if base.is_type_2() || base.mamdani().is_some() {
        tables.text +=
            "\n/* A smaller total is 0, and numbers that differ by a smaller share are equal. */\n";
        tables.text += if float {
            "static const real tiny = 1e-37f, nearness = 5e-7f;\n"
        } else {
            "static const real tiny = 1e-300, nearness = 1e-13;\n"
        };
    }
    Ok(tables.text)
}

fn declarations(base: &RuleBase, premises: &Premises, readout: Readout) -> String {
    let logic = base.logic();
    format!(
        "\nenum {{ INPUTS = {}, OUTPUTS = {}, SETS = {}, RULES = {}, SIDES = {}, UPPER = SIDES - 1 }};\n\
         enum {{ CLASSES = {}, WEIGHTED_SUM = {}, STRONGEST_WINS = {}, NEAREST_RULE = {} }};\n\
         enum join {{ PRODUCT, MINIMUM, PROBABILISTIC, MAXIMUM }};\n\n\
         /* The degree is above 0 only between low and high. */\n\
         struct set {{ int input, shape; real parameters[4], low, high; }};\n\
         /* An input is warped unless the width is 0, shifted by its origin, and held from low to high. */\n\
         struct reading {{ real center, width, low, high; }};\n\
         struct condition {{ long set; int negated; }};\n\
         struct rule {{ long first, end; enum join join; real log_weight; }};\n",
        base.inputs().len(),
        base.outputs().len(),
        premises.sets().len(),
        base.rules().len(),
        1 + u8::from(base.is_type_2()),
        u8::from(readout != Readout::Values),
        u8::from(logic.combine == Combine::WeightedSum),
        u8::from(logic.combine == Combine::Strongest),
        u8::from(logic.fallback == Fallback::NearestRule),
    )
}

impl Tables {
    fn list(&self, values: &[f64]) -> Result<String> {
        Ok(values.iter().map(|&value| literal(value, self.float)).collect::<Result<Vec<_>>>()?.join(", "))
    }

    fn braced(&self, values: &[f64]) -> Result<String> {
        Ok(format!("{{{}}}", self.list(values)?))
    }

    /// C has no empty arrays, so a table without rows gets the row `empty`, which is never read.
    fn add(&mut self, declaration: &str, empty: &str, rows: Result<Vec<String>>) -> Result<()> {
        let rows = Some(rows?).filter(|rows| !rows.is_empty()).unwrap_or_else(|| vec![empty.to_owned()]);
        self.text += &format!("\nstatic const {declaration} = {{\n    {}\n}};\n", rows.join(",\n    "));
        Ok(())
    }

    fn add_numbers(&mut self, declaration: &str, values: &[f64]) -> Result<()> {
        self.add(declaration, "", self.list(values).map(|row| vec![row]))
    }

    fn inputs(&mut self, base: &RuleBase, origins: &[f64]) -> Result<()> {
        let readings =
            base.inputs().iter().zip(base.reading().ends(origins.len())).map(|(input, (low, high))| {
                let (center, width) = input.warp.map_or((0.0, 0.0), |warp| (warp.center, warp.width));
                self.braced(&[center, width, low, high])
            });
        self.add("struct reading readings[INPUTS]", "", readings.collect())?;
        self.add_numbers("real origins[INPUTS]", origins)
    }

    fn premises(&mut self, premises: &Premises, kinds: &[ShapeKind]) -> Result<()> {
        let sets = premises.sets().iter().map(|PlacedSet { input, shape }| {
            let kind = kinds.iter().position(|&kind| kind == shape.kind()).unwrap_or(0);
            let (low, high) = shape.support();
            Ok(format!(
                "{{{input}, {kind}, {}, {}}}",
                self.braced(shape.parameters())?,
                self.list(&[low, high])?
            ))
        });
        self.add("struct set sets[]", "{0, 0, {0}, 0, 0}", sets.collect())?;
        let links =
            premises.links().iter().map(|link| Ok(format!("{{{}, {}}}", link.set, u8::from(link.negated))));
        self.add("struct condition conditions[]", "{0, 0}", links.collect())?;
        let rules = premises.rules().iter().map(|rule| {
            let join = format!("{:?}", rule.operator).to_uppercase();
            Ok(format!(
                "{{{}, {}, {join}, {}}}",
                rule.links.start,
                rule.links.end,
                self.list(&[rule.weight.ln()])?
            ))
        });
        self.add("struct rule rules[]", "{0, 0, PRODUCT, 0}", rules.collect())
    }

    fn conclusions(&mut self, base: &RuleBase) -> Result<()> {
        let conclusions = base.rules().iter().map(|rule| {
            let mut first_term = 0;
            let terms = rule.conclusions.iter().zip(base.outputs()).map(|(term, output)| {
                first_term += output.terms.len();
                term.map_or("-1".to_owned(), |term| (first_term - output.terms.len() + term).to_string())
            });
            Ok(format!("{{{}}}", terms.collect::<Vec<_>>().join(", ")))
        });
        self.add("long conclusions[][OUTPUTS]", "{0}", conclusions.collect())?;
        let middles: Vec<f64> = base.outputs().iter().map(|output| output.middle()).collect();
        self.add_numbers("real middles[OUTPUTS]", &middles)
    }

    fn sugeno(&mut self, base: &RuleBase, premises: &Premises) -> Result<()> {
        let slopes = if base.is_first_order() { base.inputs().len() } else { 0 };
        self.text += &format!("\nenum {{ SLOPES = {slopes} }};\n");
        let terms = base.outputs().iter().flat_map(|output| &output.terms).map(|term| {
            let (given, constant) = term.consequent.slopes_and_constant();
            self.braced(&[given, &vec![0.0; slopes - given.len()], &[constant]].concat())
        });
        self.add("real terms[][SLOPES + 1]", "{0}", terms.collect())?;
        self.add_numbers("real spans[INPUTS]", premises.spans())
    }

    fn mamdani(&mut self, base: &RuleBase, operators: Mamdani) -> Result<()> {
        self.text += &format!(
            "\nenum {{ POINTS = {POINTS}, IMPLIES_BY_PRODUCT = {} }};\n\
             enum {{ AGGREGATES_BY_MAXIMUM = {}, AGGREGATES_BY_SUM = {} }};\n\
             /* A weaker rule does not fire. */\nstatic const real log_weakest = {};\n",
            u8::from(operators.implication == Implication::Product),
            u8::from(operators.aggregation == Aggregation::Maximum),
            u8::from(operators.aggregation == Aggregation::Sum),
            self.list(&[WEAKEST.ln()])?,
        );
        if !base.is_type_2() {
            let [.., name] = mamdani_names(operators).map(|name| name.to_uppercase());
            self.text +=
                &format!("static const enum {{ CENTROID, BISECTOR, MOM, SOM, LOM }} defuzzifier = {name};\n");
        }
        let points = base.outputs().iter().map(|output| self.braced(&output.points()));
        self.add("real points[OUTPUTS][POINTS]", "", points.collect())?;
        let mut terms = Vec::new();
        for output in base.outputs() {
            for term in &output.terms {
                let Consequent::Set { shape, negated } = &term.consequent else { continue };
                let degrees = output.degrees(shape, *negated);
                let sides = degrees[usize::from(!base.is_type_2())..].iter().map(|side| self.braced(side));
                terms.push(format!("{{{}}}", sides.collect::<Result<Vec<_>>>()?.join(", ")));
            }
        }
        self.add("real terms[][SIDES][POINTS]", "{{0}}", Ok(terms))
    }

    fn lowers(&mut self, sets: &[PlacedSet]) -> Result<()> {
        self.text += "\n/* On each side of the turn, a lag if it has corners, and else a power. */\n\
                      struct lower { int has_corners; real log_scale, turn, left, right; };\n";
        let lowers = sets.iter().map(|PlacedSet { shape, .. }| {
            let has_corners = shape.kind().has_corners() && shape.lower().is_some();
            let lower = shape.lower().unwrap_or(Lower::certain(ShapeKind::Gaussian));
            let [left, right] = if has_corners { lower.lags() } else { lower.powers() };
            let numbers = self.list(&[lower.scale().ln(), shape.turning_point(), left, right])?;
            Ok(format!("{{{}, {numbers}}}", u8::from(has_corners)))
        });
        self.add("struct lower lowers[]", "{0, 0, 0, 0, 0}", lowers.collect())
    }
}

pub(super) fn literal(value: f64, float: bool) -> Result<String> {
    match value {
        f64::INFINITY => Ok("INFINITY".to_owned()),
        f64::NEG_INFINITY => Ok("-INFINITY".to_owned()),
        _ if !float => Ok(format!("{value:?}")),
        _ if (value as f32).is_finite() => Ok(format!("{:?}f", value as f32)),
        _ => {
            Err(error!(Unsupported, "a float cannot hold this model's number {value:e}; export it in double"))
        }
    }
}
