//! Which games of a pool were played by a version of a player that a later one has replaced.

use std::collections::{BTreeSet, HashMap};

use crate::arena::journal::{CAME_LATE, Entrant, Settings};

/// For each journal, the players that it has in an old version.
pub(super) fn replaced(journals: &[&Settings]) -> Vec<BTreeSet<String>> {
    let mut newest_first = Vec::from_iter(0..journals.len());
    newest_first.sort_by_key(|&index| std::cmp::Reverse((journals[index].began, index)));
    // For each name, its latest digest, and the seed of its latest gauntlet.
    let (mut digests, mut gauntlets) = (HashMap::<&str, &Entrant>::new(), HashMap::<&str, u64>::new());
    let mut replaced = vec![BTreeSet::new(); journals.len()];
    // The submissions whose latest version does not start.
    let mut broken = BTreeSet::new();
    for index in newest_first {
        let journal = journals[index];
        for player in journal.players.iter().filter(|player| player.is_outside()) {
            let name = &*player.name;
            let is_old = match digests.get(name).filter(|_| player.digest.is_some()) {
                _ if player.digest.is_some() && broken.contains(name) => true,
                Some(latest) => latest.conflict(player).is_some(),
                // Without files to compare, a gauntlet of its own is the only sign that a program is new.
                None => gauntlets.get(name).is_some_and(|&seed| seed != journal.seed),
            };
            if is_old {
                replaced[index].insert(name.to_owned());
                continue;
            }
            if player.digest.is_some() {
                digests.entry(name).or_insert(player);
            }
            if journal.began.is_some() && journal.gauntlet.contains(&player.name) {
                gauntlets.entry(name).or_insert(journal.seed);
            }
        }
        let failed =
            journal.left_out.iter().filter(|(_, problem)| journal.began.is_some() && *problem != CAME_LATE);
        broken.extend(failed.map(|(name, _)| &**name).filter(|name| !digests.contains_key(name)));
    }
    replaced
}
