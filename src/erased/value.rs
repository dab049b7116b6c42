//! A state, an action or a view of any game.

use std::any::Any;
use std::fmt::{self, Debug, Display};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

/// A state of any game.
pub type AnyState = Erased<dyn Hashed>;
/// An action of any game. It displays as the action does, and `serde_json` can write it.
pub type AnyAction = Erased<dyn Action>;
/// A view of any game. `serde_json` can write it.
pub type AnyView = Erased<dyn View>;

/// An immutable value behind a trait object. It compares, hashes and prints as that value does.
pub struct Erased<T: ?Sized>(Arc<T>);

pub trait Value: Any + Debug + Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn equals(&self, other: &dyn Any) -> bool;
}

pub trait Hashed: Value {
    fn hash_code(&self) -> u64;
}

pub trait Json {
    fn json(&self) -> serde_json::Result<Box<RawValue>>;
}

pub trait Action: Value + Json + Display {}
pub trait View: Hashed + Json {}

impl<T: Any + Eq + Debug + Send + Sync> Value for T {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl<T: Value + Hash> Hashed for T {
    fn hash_code(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }
}

impl<T: Serialize> Json for T {
    fn json(&self) -> serde_json::Result<Box<RawValue>> {
        serde_json::value::to_raw_value(self)
    }
}

impl<T: Value + Json + Display> Action for T {}
impl<T: Hashed + Json> View for T {}

impl AnyState {
    pub(crate) fn new(state: impl Hashed) -> Self {
        Self(Arc::new(state))
    }

    /// The state, to be changed in place. It is copied first if it is shared.
    pub(super) fn make_mut<S: Hashed + Clone>(&mut self) -> &mut S {
        if Arc::get_mut(&mut self.0).is_none() {
            *self = Self::new(self.get::<S>().clone());
        }
        Arc::get_mut(&mut self.0).and_then(|state| (state as &mut dyn Any).downcast_mut()).expect(WRONG_GAME)
    }
}

impl AnyAction {
    pub(crate) fn new(action: impl Action) -> Self {
        Self(Arc::new(action))
    }
}

impl AnyView {
    pub(crate) fn new(view: impl View) -> Self {
        Self(Arc::new(view))
    }
}

pub(super) const WRONG_GAME: &str = "an erased value is used only with the game that made it";

impl<T: ?Sized + Value> Erased<T> {
    /// The value, as its own type.
    pub fn get<V: Any>(&self) -> &V {
        T::as_any(&self.0).downcast_ref().expect(WRONG_GAME)
    }
}

impl<T: ?Sized> Clone for Erased<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized + Value> PartialEq for Erased<T> {
    fn eq(&self, other: &Self) -> bool {
        T::equals(&self.0, T::as_any(&other.0))
    }
}

impl<T: ?Sized + Value> Eq for Erased<T> {}

impl<T: ?Sized + Hashed> Hash for Erased<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(T::hash_code(&self.0));
    }
}

impl<T: ?Sized + Debug> Debug for Erased<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for AnyAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

/// Only for `serde_json`, which writes the JSON as it is.
impl<T: ?Sized + Json> Serialize for Erased<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::json(&self.0).map_err(Error::custom)?.serialize(serializer)
    }
}

/// Copies of the actions, as their own type.
pub(super) fn typed_actions<A: Any + Clone>(actions: &[AnyAction]) -> Vec<A> {
    actions.iter().map(|action| action.get::<A>().clone()).collect()
}

pub(super) fn erased_actions(actions: &[impl Action + Clone]) -> Vec<AnyAction> {
    actions.iter().map(|action| AnyAction::new(action.clone())).collect()
}

/// Erases actions that each come with a figure. A loop is much less for each game's crate to compile than `collect`.
pub(super) fn erase_actions<T>(actions: Vec<(impl Action, T)>) -> Vec<(AnyAction, T)> {
    let mut erased = Vec::new();
    for (action, figure) in actions {
        erased.push((AnyAction::new(action), figure));
    }
    erased
}
