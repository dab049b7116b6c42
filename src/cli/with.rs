//! Builders, for options that may be absent.

/// Passes an option on to a builder, if it was given.
pub(super) trait With: Sized {
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        if let Some(value) = value { set(self, value) } else { self }
    }
}

impl<B> With for B {}
