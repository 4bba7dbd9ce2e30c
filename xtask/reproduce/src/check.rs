//! One line of the table: a published figure, ours, and a verdict.

use std::fmt::Display;

use anfis::rules::rounded;

pub enum Verdict {
    Reproduced,
    /// The paper's figure does not follow from its method, for this reason.
    Differs(&'static str),
    /// There is nothing published to hold it against.
    Measured,
    NotRun(String),
    Failed(String),
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced",
            Self::Differs(_) => "differs",
            Self::Measured => "measured",
            Self::NotRun(_) => "not run",
            Self::Failed(_) => "FAILED",
        }
    }
}

pub struct Check {
    pub case: String,
    pub published: String,
    pub ours: String,
    pub verdict: Verdict,
}

impl Check {
    pub fn new(case: impl Display, published: impl Display, ours: impl Display) -> Self {
        Self {
            case: case.to_string(),
            published: published.to_string(),
            ours: ours.to_string(),
            verdict: Verdict::Measured,
        }
    }

    pub fn measured(case: impl Display, ours: impl Display) -> Self {
        Self::new(case, "", ours)
    }

    /// Reproduced if the condition holds, and otherwise a failure.
    pub fn requires(self, holds: bool, condition: impl Display) -> Self {
        Self {
            verdict: if holds {
                Verdict::Reproduced
            } else {
                Verdict::Failed(format!("expected {condition}"))
            },
            ..self
        }
    }

    /// Requires a value within a tenth of the published one.
    pub fn near(self, value: f64, published: f64) -> Self {
        self.requires((value / published - 1.0).abs() <= 0.1, format!("within 10% of {published}"))
    }

    /// Differs for this reason if the reason `holds`, and otherwise a failure.
    pub fn differs(self, holds: bool, reason: &'static str) -> Self {
        let verdict =
            if holds { Verdict::Differs(reason) } else { Verdict::Failed(format!("expected that {reason}")) };
        Self { verdict, ..self }
    }
}

/// The checks as a Markdown table.
pub fn table(checks: &[Check]) -> String {
    let row = |Check { case, published, ours, verdict }: &Check| {
        let remark = match verdict {
            Verdict::Differs(reason) => format!(": {reason}"),
            Verdict::NotRun(reason) | Verdict::Failed(reason) => format!(": {reason}"),
            Verdict::Reproduced | Verdict::Measured => String::new(),
        };
        format!("| {case} | {published} | {ours} | {}{remark} |\n", verdict.word())
    };
    format!(
        "| Case | Published | Ours | Verdict |\n|---|---|---|---|\n{}",
        checks.iter().map(row).collect::<String>()
    )
}

/// Values from repeated splits.
pub struct Spread(Vec<f64>);

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        Self(values)
    }
}

impl Spread {
    pub fn median(&self) -> f64 {
        self.0[(self.0.len() - 1) / 2].midpoint(self.0[self.0.len() / 2])
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }
}

/// The median, and the lowest and highest if they differ.
impl Display for Spread {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [median, lowest, highest] =
            [self.median(), self.0[0], self.0[self.0.len() - 1]].map(|it| rounded(it, 3));
        if lowest == highest {
            write!(out, "{median}")
        } else {
            write!(out, "{median} ({lowest} to {highest})")
        }
    }
}
