//! How long the host goes on waiting for a player that keeps running out of time.

/// After this number of timeouts, a player forfeits games without being asked.
const TRIES: u32 = 10;
/// Each further timeout costs it this many times as many games, so the time that it wastes grows only with their logarithm.
const GROWTH: u64 = 4;

#[derive(Default)]
pub(super) struct Patience {
    /// The games in which it ran out of time. Each game in time makes up for one, since a game can end before a player hangs.
    timeouts: u32,
    /// How many games it is still to forfeit before it is tried again.
    forfeits: u64,
}

impl Patience {
    pub(super) fn note_timeout(&mut self) {
        self.timeouts += 1;
        self.forfeits = self.timeouts.checked_sub(TRIES).map_or(0, |extra| GROWTH.saturating_pow(extra));
    }

    pub(super) fn note_game_in_time(&mut self) {
        *self = Self { timeouts: self.timeouts.saturating_sub(1), forfeits: 0 };
    }

    /// Whether a late reply is still worth a long wait.
    pub(super) fn expects_late_reply(&self) -> bool {
        self.timeouts < 3
    }

    pub(super) fn is_spent(&self) -> bool {
        self.forfeits > 0
    }

    /// The reason for which the player forfeits the game that is beginning, if it does.
    pub(super) fn take_forfeit(&mut self) -> Option<&'static str> {
        self.forfeits = self.forfeits.checked_sub(1)?;
        Some("it was not asked, since it keeps running out of time")
    }
}

#[cfg(test)]
mod tests {
    use super::super::timer::TimeLimits;
    use super::Patience;
    use crate::arena::MAX_GAMES;

    #[test]
    fn a_player_that_always_hangs_costs_under_two_minutes_in_the_longest_tournament() {
        let (mut patience, limits, mut games) = (Patience::default(), TimeLimits::default(), 0);
        let mut waited = std::time::Duration::ZERO;
        while games < MAX_GAMES {
            patience.note_timeout();
            let late = if patience.expects_late_reply() { limits.hello_time() } else { limits.move_time() };
            waited += limits.move_time() + limits.bank() + late;
            games += 1 + std::mem::take(&mut patience.forfeits);
        }
        assert!(waited.as_secs() < 100, "{waited:?}");
    }

    #[test]
    fn a_player_is_asked_for_all_its_games_only_if_it_finishes_most() {
        let asked = |hangs: fn(u64) -> bool| {
            let (mut patience, mut asked) = (Patience::default(), 0);
            for _ in 0..10_000 {
                if patience.take_forfeit().is_none() {
                    asked += 1;
                    if hangs(asked) { patience.note_timeout() } else { patience.note_game_in_time() }
                }
            }
            asked
        };
        assert_eq!(asked(|game| game % 3 == 0), 10_000);
        assert!(asked(|game| game % 5 != 0) < 40);
    }
}
