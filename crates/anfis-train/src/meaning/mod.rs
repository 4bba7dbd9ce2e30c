//! Training rules that a person wrote, so that their words still mean what they meant.
//! `docs/experts.md` lists what is kept.

mod kept;
mod sets;
mod terms;
mod tidy;

pub(crate) use self::kept::Meaning;
pub(crate) use self::terms::TermLimits;
