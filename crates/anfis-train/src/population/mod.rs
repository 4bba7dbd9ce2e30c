//! Searches that move many candidates for the sets at once, each with its least-squares consequents.

mod genetic;
mod judge;
mod swarm;

pub(crate) use self::genetic::Genetic;
pub(crate) use self::judge::Judge;
pub(crate) use self::swarm::Swarm;
