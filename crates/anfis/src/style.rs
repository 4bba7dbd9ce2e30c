//! The kinds of rules that the automatic fit gives.

/// What kind of rules the automatic fit gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Both are fitted. Plain rules are given, unless precise ones are clearly more accurate on held-out
    /// rows.
    #[default]
    Auto,
    /// At most 16 short rules that add points, over a few words per input. A person can compute a prediction.
    Plain,
    /// At most 32 Gaussian rules with linear conclusions.
    Precise,
}

impl Style {
    /// `auto`, `plain` or `precise`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Plain => "plain",
            Self::Precise => "precise",
        }
    }
}
