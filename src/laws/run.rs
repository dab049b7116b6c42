//! A run of the laws: looking for a failure, and reporting what was covered.

use super::case::Case;
use super::failure::Failure;
use super::judge::Judge;
use super::shrink;
use super::suite::Suite;
use super::summary::Summary;

impl Suite {
    pub(super) fn run(&self) -> Result<Summary, Failure> {
        self.check_settings().map_err(|problem| Failure::without_game("options", problem))?;
        let mut judge = Judge::new(self, self.enabled_warnings().collect());
        if let Some((case, breach)) = shrink::find_failure(&mut judge) {
            return Err(shrink::shortest(&mut judge, case, breach));
        }
        if let Some(refusal) = judge.refusal.as_ref().filter(|_| judge.coverage.counts.games == 0) {
            return Err(Failure::without_game("options", refusal.to_string()));
        }

        let mut summary = judge.coverage.summary(self);
        let games = summary.games;
        if let Some((name, _)) = summary.sometimes.iter().find(|(_, count)| *count == 0) {
            return Err(Failure::without_game(name, format!("none of {games} games ever reached this")));
        }
        if let Some((name, _)) = summary.secrets.iter().find(|(_, count)| *count == 0) {
            let problem = format!("in {games} games, the function for `{name}` never changed a position");
            return Err(Failure::without_game("secret", problem));
        }
        for (case, breach) in std::mem::take(&mut judge.findings) {
            summary.warnings.push(shrink::shortest(&mut judge, case, breach).into_warning());
        }
        Ok(summary)
    }

    pub(super) fn fuzz(&self, bytes: &[u8]) -> Result<(), Failure> {
        let denied = self.enabled_warnings().filter(|&warning| self.denies(warning));
        let (mut judge, case) =
            (Judge::new(self, denied.collect()), Case::from_bytes(bytes, &self.ranges(), self.longest));
        let breach = judge.try_case(&case).err().or_else(|| Some(judge.bad_guess.take()?.1));
        breach.map_or(Ok(()), |breach| Err(shrink::shortest(&mut judge, case, breach)))
    }
}
