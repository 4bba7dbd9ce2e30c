//! The conditions that a number can offer a new rule, given the words that it has.

use crate::draft::{Ends, Peak};
use crate::features::Number;
use crate::forward::Ramp;
use crate::recipe::{FIRST_RAMP_KNOTS, KNOTS, MOST_WORDS};

/// A new peak keeps this share of the gap between two old ones from both.
const CLEARANCE: f64 = 0.1;

#[derive(Default)]
pub(crate) struct Offers {
    pub ramps: Vec<Ends>,
    /// For each ramp, its height in each bin.
    pub heights: Vec<Vec<f64>>,
    pub runs: Vec<Run>,
}

/// A run of words, as the ramps on its sides.
pub(crate) struct Run {
    pub rise: Option<usize>,
    pub fall: Option<usize>,
    pub new_peaks: usize,
}

impl Offers {
    /// Any two knots can be the first peaks. Later ones come one at a time.
    pub fn of(number: &Number, peaks: &[Peak]) -> Self {
        let mut offers = Self::default();
        let places: Vec<f64> = peaks.iter().map(|peak| peak.at).collect();
        if places.is_empty() {
            for (at, &from) in number.knots.iter().enumerate() {
                let skip = if number.knots.len() > KNOTS { FIRST_RAMP_KNOTS } else { 1 };
                number
                    .knots
                    .iter()
                    .skip(at + skip)
                    .for_each(|&to| offers.add_runs(number, &[from, to], &[from, to]));
            }
            return offers;
        }
        offers.add_runs(number, &places, &[]);
        for &knot in number.knots.iter().filter(|_| places.len() < MOST_WORDS) {
            let above = places.partition_point(|&place| place < knot);
            let nearest = above.clamp(1, places.len() - 1);
            let (low, high) = (places[nearest - 1], places[nearest]);
            if (knot - low).abs().min((knot - high).abs()) > CLEARANCE * (high - low) {
                offers.add_runs(number, &[&places[..above], &[knot], &places[above..]].concat(), &[knot]);
            }
        }
        offers
    }

    /// Every run over these peaks that touches a new one, if any is new.
    fn add_runs(&mut self, number: &Number, peaks: &[f64], new: &[f64]) {
        let ramps: Vec<usize> =
            peaks.windows(2).map(|pair| self.place_of(number, (pair[0], pair[1]))).collect();
        let side = |word: usize| word.checked_sub(1).and_then(|lower| ramps.get(lower)).copied();
        for first in 0..peaks.len() {
            for last in first..peaks.len() {
                let (rise, fall) = (side(first), side(last + 1));
                let sides = || rise.into_iter().chain(fall).map(|ramp| self.ramps[ramp]);
                let is_allowed = sides().count() == 1 || (sides().count() == 2 && number.direction.is_none());
                if is_allowed
                    && (new.is_empty() || sides().any(|(from, to)| new.contains(&from) || new.contains(&to)))
                {
                    self.runs.push(Run { rise, fall, new_peaks: new.len() });
                }
            }
        }
    }

    fn place_of(&mut self, number: &Number, ends: Ends) -> usize {
        self.ramps.iter().position(|&known| known == ends).unwrap_or_else(|| {
            let ramp = Ramp::new(ends);
            self.heights.push(number.means.iter().map(|&mean| ramp.height(mean)).collect());
            self.ramps.push(ends);
            self.ramps.len() - 1
        })
    }
}
