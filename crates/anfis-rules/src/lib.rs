//! Membership functions and rule bases: what they hold, where they come from, and how they
//! read in words. Evaluating and training them are the jobs of other crates.

mod antecedent;
mod builder;
mod consequent;
mod formula;
pub mod generate;
mod levels;
mod logic;
mod lower;
mod lower_degree;
mod mamdani;
mod naming;
mod output_sets;
mod rule_base;
mod shape;
mod shape_kind;
mod text;
mod warp;
mod words;

pub use antecedent::{Antecedent, Category, Condition, Connective, FuzzySet, Input};
pub use builder::{RuleBaseBuilder, When};
pub use consequent::{Consequent, Output, Term};
pub use levels::{indicator_spans, level_conditions};
pub use logic::{And, Combine, Fallback, Logic, Or};
pub use lower::Lower;
pub use mamdani::{Aggregation, Defuzzifier, Implication, Mamdani, POINTS};
pub use rule_base::{MAX_RULES, Rule, RuleBase, check_size};
pub use shape::Shape;
pub use shape_kind::{Role, ShapeKind};
pub use text::{Change, RESERVED, Vocabulary, Wording, percent, rounded, spoken, word_length};
pub use warp::{Reading, Warp};
pub use words::Words;
