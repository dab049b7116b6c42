//! Comparing actions with the policy's own, by rounds of playouts that share their luck.

/// A lead of this number of standard errors is not put down to luck. An action that the policy never takes needs as much.
pub(super) const CLEAR_LEAD: f64 = 2.0;

/// What the playout policy would do in the mover's place.
#[derive(Default)]
pub(super) struct Prior {
    /// How often it took each action, in some imagined states.
    pub(super) picks: Vec<u32>,
}

impl Prior {
    /// The action that it takes most.
    pub(super) fn favourite(&self) -> usize {
        (0..self.picks.len()).rev().max_by_key(|&action| self.picks[action]).unwrap_or(0)
    }

    /// By how many standard errors an action must lead the favourite. The less the policy prefers the favourite, the fewer.
    pub(super) fn handicaps(&self) -> impl Iterator<Item = f64> {
        let most = f64::from(self.picks[self.favourite()]);
        self.picks.iter().map(move |&picks| CLEAR_LEAD * (1.0 - f64::from(picks) / most).max(0.0))
    }
}

/// By how much an action has done better than the favourite, summed over the rounds.
#[derive(Clone, Copy, Default)]
struct Lead {
    rounds: u32,
    sum: f64,
    /// The root of this is the standard error of `sum`, if the two actions are equally good.
    squares: f64,
    handicap: f64,
}

#[derive(Default)]
pub(super) struct Race {
    leads: Vec<Lead>,
    /// The actions that are still played out. The first is the favourite, which always is.
    pub(super) runners: Vec<usize>,
    favourite_total: f64,
    /// An action drops out once it is this number of standard errors behind.
    cut: f64,
}

impl Race {
    pub(super) fn reset(&mut self, prior: &Prior, playouts: u64) {
        self.leads.clear();
        self.leads.extend(prior.handicaps().map(|handicap| Lead { handicap, ..Lead::default() }));
        self.runners.clear();
        self.runners.extend(0..self.leads.len());
        self.runners.swap(0, prior.favourite());
        // A longer search can afford to be surer, and so in the end drops no good action.
        (self.favourite_total, self.cut) = (0.0, (0.5 * f64::from(playouts.max(256).ilog2())).sqrt());
    }

    /// Takes in a payoff for each runner.
    pub(super) fn add_round(&mut self, payoffs: &[f64]) {
        self.favourite_total += payoffs[0];
        for (&action, payoff) in self.runners.iter().zip(payoffs) {
            let (lead, gap) = (&mut self.leads[action], payoff - payoffs[0]);
            (lead.rounds, lead.sum, lead.squares) =
                (lead.rounds + 1, lead.sum + gap, lead.squares + gap * gap);
        }
        let (favourite, leader, Self { leads, runners, cut, .. }) = (self.runners[0], self.leader(), self);
        runners.retain(|&action| action == favourite || !leads[action].is_behind(leader, *cut));
    }

    fn leader(&self) -> Lead {
        let leads = self.runners.iter().map(|&action| self.leads[action]);
        leads.max_by(|a, b| a.sum.total_cmp(&b.sum)).unwrap_or_default()
    }

    pub(super) fn may_be_best(&self, action: usize) -> bool {
        self.runners.contains(&action) && !self.leads[action].is_behind(self.leader(), self.cut)
    }

    pub(super) fn is_decided(&self) -> bool {
        self.runners.len() == 1 || self.runners.len() == 2 && !self.may_be_best(self.runners[0])
    }

    /// How many playouts an action has had, and its mean if it has had any.
    ///
    /// That is its lead added to the favourite's mean, so that the luck of its own few rounds cancels.
    pub(super) fn result(&self, action: usize) -> (u32, Option<f64>) {
        let (Lead { rounds, sum, .. }, all_rounds) = (self.leads[action], self.leads[self.runners[0]].rounds);
        (rounds, (rounds > 0).then(|| self.favourite_total / f64::from(all_rounds) + sum / f64::from(rounds)))
    }

    /// The runner that leads by most after its handicap. A tie goes to the favourite.
    pub(super) fn best(&self) -> usize {
        let margin = |action: usize| {
            let Lead { sum, squares, handicap, .. } = self.leads[action];
            sum - handicap * squares.sqrt()
        };
        self.runners.iter().copied().rev().max_by(|&a, &b| margin(a).total_cmp(&margin(b))).unwrap_or(0)
    }
}

impl Lead {
    fn is_behind(self, leader: Self, cut: f64) -> bool {
        self.sum + cut * self.squares.max(leader.squares).sqrt() < leader.sum
    }
}
