//! Naming the sets that a fit has made.

use crate::RuleBase;
use crate::words::usual_names;

impl RuleBase {
    /// Names the sets of each input from `low` to `high`, in order of their centers, if rules share them. A
    /// set that belongs to one rule gets no name: it would not mean the same in another.
    pub fn name_sets(mut self) -> Self {
        let mut uses = vec![0; self.inputs.len()];
        self.rules()
            .iter()
            .flat_map(|rule| &rule.conditions)
            .for_each(|condition| uses[condition.input] += 1);
        for (input, uses) in self.inputs.iter_mut().zip(uses) {
            let mut names =
                if uses > input.sets.len() { usual_names(input.sets.len()) } else { Vec::new() }.into_iter();
            let mut sets: Vec<_> = input.sets.iter_mut().collect();
            sets.sort_by(|a, b| a.shape.center().total_cmp(&b.shape.center()));
            sets.into_iter().for_each(|set| set.name = names.next().unwrap_or_default());
        }
        self
    }
}
