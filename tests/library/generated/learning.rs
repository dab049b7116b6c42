//! Training on generated games, against random players.

use tabletop::analysis::{Simulation, Trainer, Workers};
use tabletop::players::Random;
use tabletop::{Draws, Entry, Playable, Player};

use super::game::{FaceUp, State, Tabular};
use super::generator::Features;
use super::{ACYCLIC, CYCLIC, sample};

impl Playable for FaceUp {
    fn show(&self, state: &State, _: &[String]) -> String {
        format!("{state:?}")
    }
}

/// How much more a briefly trained player gets than a random one does, among random players, and the margin of that.
fn gain<G: Playable>(entry: &Entry<G>) -> [f64; 2] {
    let setup = entry.setup("").unwrap();
    let (game, mut trainer) = (setup.game(), Trainer::new(&setup, 1));
    trainer.train(60_000, 1);
    let share = |is_trained: bool| {
        let players = || {
            let mut players =
                Vec::<Box<dyn Player<G>>>::from_iter(is_trained.then(|| Box::new(trainer.player()) as _));
            players.resize_with(game.seats(), || Box::new(Random));
            players
        };
        let simulation = Simulation::new(game.clone(), 2400).rotate(true).draws(Draws::default().after(300));
        simulation.workers(Workers::new(1)).run(2, players).unwrap()[0]
    };
    let (trained, random) = (share(true), share(false));
    [trained.mean() - random.mean(), random.interval()[1] - random.interval()[0]]
}

#[test]
#[ignore = "slow"]
fn a_little_training_beats_random_play() {
    let mut clear_gains = 0;
    let mut check = |game: &Tabular, [gain, margin]: [f64; 2]| {
        // Elsewhere, what is best against a good rival can be worse than random play against a random one.
        let is_sure = game.seats == 1 || game.seats == 2 && game.has_constant_sum();
        assert!(gain >= -margin || !is_sure, "{gain} in {game:?}");
        clear_gains += usize::from(gain > margin);
    };
    sample(ACYCLIC, 12).iter().for_each(|game| check(game, gain(&game.entry())));
    for game in sample(Features { rare_exits: false, ..CYCLIC }, 20) {
        let face_up = FaceUp(game.clone());
        check(&game, gain(&Entry::new("face-up", move |_| Ok(face_up.clone())).solvable()));
    }
    // In many of these games no choice matters.
    assert!(clear_gains >= 10, "{clear_gains}");
}
