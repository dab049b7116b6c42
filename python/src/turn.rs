//! A Python function as a player, and the turn that it is given.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList};
use tabletop::dice::Seeded;
use tabletop::rand::Rng;
use tabletop::{Dice as _, Event, Fault, Playable, Player, PlayerError, Seat};

use crate::dice::Dice;
use crate::json;
use crate::setup::{Rules, Setup};
use crate::state::{State, array};
use crate::work::{self, catch, failure, lock, refusal};

/// To show up chance in a strategy, its first calls are each made this number of times, and later ones twice.
const REPEATS: usize = 24;
const FIRST_CALLS: usize = 100;

type Mix = Vec<(usize, f64)>;

/// All that a player is given. It has neither the true state nor the table's dice.
#[pyclass(frozen, module = "tabletop")]
pub(crate) struct Turn {
    /// Where the player sits, from 0.
    #[pyo3(get)]
    seat: Seat,
    /// The choices.
    #[pyo3(get)]
    legal: Py<PyList>,
    view: PyOnceLock<Py<PyAny>>,
    known: Box<dyn Knowledge>,
    /// A strategy has no dice.
    dice: Option<Py<Dice>>,
    deadline: Option<Instant>,
}

trait Knowledge: Send + Sync {
    fn setup(&self) -> Setup;
    fn view<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>>;
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>>;
    fn imagine(&self, seed: u64) -> PyResult<State>;
    fn observation(&self) -> Vec<f32>;
    fn action_numbers(&self) -> PyResult<Vec<usize>>;
}

/// The events of one game. Its turns share them, and each knows how many had happened.
type Events<G> = Arc<Mutex<Vec<Event<<G as tabletop::Game>::Action>>>>;

struct Known<G: Playable> {
    rules: Arc<Rules<G>>,
    view: G::View,
    legal: Vec<G::Action>,
    events: (Events<G>, usize),
}

impl<G: Playable> Knowledge for Known<G> {
    fn setup(&self) -> Setup {
        Setup::new(Arc::clone(&self.rules))
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        (self.rules.codec.write_view)(py, &self.view)
    }

    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let write = |Event { seat, action, rolls, .. }| {
            let event = json::to_python(py, &serde_json::json!({ "seat": seat, "rolls": rolls }))?;
            event.set_item(
                "action",
                action.map(|action| (self.rules.codec.write_action)(py, &action)).transpose()?,
            )?;
            Ok(event)
        };
        let events = lock(&self.events.0)[..self.events.1].to_vec();
        events.into_iter().map(|event: Event<G::Action>| write(event)).collect()
    }

    fn imagine(&self, seed: u64) -> PyResult<State> {
        State::imagine(Arc::clone(&self.rules), self.view.clone(), seed)
    }

    fn observation(&self) -> Vec<f32> {
        self.rules.encoding().encode(&self.view)
    }

    fn action_numbers(&self) -> PyResult<Vec<usize>> {
        self.rules.numbers(&self.view, &self.legal)
    }
}

fn not_a_strategy(problem: &str) -> PyErr {
    failure(format!(
        "a player that is judged exactly must be a fixed function of its view, but this one {problem}; simulate it, or have it return a dict of chances"
    ))
}

#[pymethods]
impl Turn {
    /// The game, with its options.
    #[getter]
    fn game(&self) -> Setup {
        self.known.setup()
    }

    /// What the player may know of the position.
    #[getter]
    fn view(&self, py: Python<'_>) -> PyResult<&Py<PyAny>> {
        self.view.get_or_try_init(py, || self.known.view(py).map(Bound::unbind))
    }

    /// All that has happened, as the player saw it. Each event has a `seat`, an `action` and its `rolls`.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.dice.as_ref().ok_or_else(|| not_a_strategy("reads the events"))?;
        self.known.events(py)
    }

    /// Randomness of the player's own, which a run's seed repeats.
    #[getter]
    fn dice(&self) -> PyResult<&Py<Dice>> {
        self.dice.as_ref().ok_or_else(|| not_a_strategy("uses chance"))
    }

    /// The seconds left for this move, or `None` if nobody is waiting.
    #[getter]
    fn time_left(&self) -> Option<f64> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    /// A state to search from. Its secrets and its dice are made up, and differ at each call.
    fn imagine(&self, py: Python<'_>) -> PyResult<State> {
        let seed = self.dice()?.try_borrow_mut(py)?.0.as_mut().map_or(0, |dice| dice.next_u64());
        catch(|| self.known.imagine(seed))
    }

    /// The view as the numbers that an environment gives.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        catch(|| array(py, self.known.observation()))
    }

    /// A 1 for the number of each legal action, and a 0 for every other number.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i8>>> {
        array(py, self.game().mask(self.action_numbers()?)?)
    }

    /// The number of each legal action.
    fn action_numbers(&self) -> PyResult<Vec<usize>> {
        catch(|| self.known.action_numbers())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!(
            "Turn(seat={}, view={:?}, legal={:?})",
            self.seat,
            self.view(py)?.bind(py),
            self.legal.bind(py)
        ))
    }
}

#[derive(Clone)]
pub(crate) struct Function<G: Playable> {
    rules: Arc<Rules<G>>,
    function: Arc<Py<PyAny>>,
    events: Events<G>,
}

impl<G: Playable> Function<G> {
    pub(crate) fn new(rules: Arc<Rules<G>>, function: Arc<Py<PyAny>>) -> Self {
        Self { rules, function, events: Arc::default() }
    }

    /// The chances that the function gives the legal actions, by their indices, or else what is wrong with its answer.
    fn ask(
        &self,
        py: Python<'_>,
        (view, seat, legal): (&G::View, Seat, &[G::Action]),
        (dice, deadline): (Option<Seeded>, Option<Instant>),
    ) -> PyResult<Result<Mix, String>> {
        let (codec, events) = (&self.rules.codec, (Arc::clone(&self.events), lock(&self.events).len()));
        let turn = Turn {
            seat,
            legal: codec.write_actions(py, legal)?.unbind(),
            view: PyOnceLock::new(),
            known: Box::new(Known {
                rules: Arc::clone(&self.rules),
                view: view.clone(),
                legal: legal.into(),
                events,
            }),
            dice: dice.map(|dice| Py::new(py, Dice(Some(dice.into())))).transpose()?,
            deadline,
        };
        let answer = self.function.bind(py).call1((turn,))?;
        let as_mix = || {
            let read = |(action, chance): (_, Bound<'_, PyAny>)| {
                Some((codec.find(legal, &action)?, chance.extract().ok()?))
            };
            answer.cast::<PyDict>().ok()?.iter().map(read).collect::<Option<Mix>>()
        };
        let is_distribution = |mix: &Mix| {
            mix.iter().all(|&(_, chance)| chance >= 0.0)
                && (mix.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-5
        };
        Ok(match codec.find(legal, &answer).map(|index| vec![(index, 1.0)]).or_else(as_mix) {
            Some(mix) if is_distribution(&mix) => Ok(mix),
            Some(_) => Err(format!("the chances {answer:?} are negative, or do not add up to 1")),
            None => {
                // An action of a game in Rust may be a dict too, but then none of its keys is legal.
                let keys = answer.cast::<PyDict>().map_or(Vec::new(), |mix| Vec::from_iter(mix.keys()));
                let (good, bad): (Vec<_>, Vec<_>) =
                    keys.iter().partition(|key| codec.find(legal, key).is_some());
                Err(codec
                    .describe_illegal(legal, bad.first().filter(|_| !good.is_empty()).unwrap_or(&&answer)))
            }
        })
    }

    #[expect(clippy::type_complexity, reason = "it is the signature that an entry asks for")]
    pub(crate) fn into_strategy(
        self,
    ) -> impl Fn(&G::View, Seat, &[G::Action]) -> Vec<(G::Action, f64)> + Send + Sync {
        let calls = AtomicUsize::new(0);
        move |view, seat, legal| {
            work::player(|py| {
                let ask = || self.ask(py, (view, seat, legal), (None, None))?.map_err(refusal);
                let (mix, repeats) =
                    (ask()?, if calls.fetch_add(1, Relaxed) < FIRST_CALLS { REPEATS } else { 2 });
                for _ in 1..repeats {
                    if ask()? != mix {
                        return Err(not_a_strategy("gave two answers for one view"));
                    }
                }
                Ok(mix.into_iter().map(|(index, chance)| (legal[index].clone(), chance)).collect())
            })
        }
    }
}

impl<G: Playable> Player<G> for Function<G> {
    fn begin(&mut self, _: &G, _: Seat) -> Result<(), PlayerError> {
        self.events = Arc::default();
        Ok(())
    }

    fn choose(&mut self, turn: tabletop::Turn<'_, G>) -> Result<G::Action, PlayerError> {
        let mut events = lock(&self.events);
        let known = events.len();
        events.extend(turn.events(known));
        drop(events);
        // The function may use chance of its own, so the dice always count as used.
        let dice = Seeded::new(turn.dice.next_u64());
        let mix =
            work::player(|py| self.ask(py, (turn.view, turn.seat, turn.legal), (Some(dice), turn.deadline)));
        let mix = mix.map_err(|problem| PlayerError::new(Fault::Illegal, problem))?;
        let weights =
            || Vec::from_iter(mix.iter().map(|(_, chance)| (chance * f64::from(1u32 << 31)) as u32));
        let (index, _) = mix[if mix.len() == 1 { 0 } else { turn.dice.weighted(&weights()) }];
        Ok(turn.legal[index].clone())
    }
}
