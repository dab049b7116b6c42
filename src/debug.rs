//! `Debug` for types that hold closures, or are generic over a game that need not be `Debug`.

/// Implements `Debug` with the type's name and the fields that are listed.
macro_rules! debug_fields {
    ($(<$game:ident>)? $name:ident $(<$($argument:tt),*>)? $(, $field:ident)*) => {
        impl$(<$game: $crate::Game>)? std::fmt::Debug for $name$(<$($argument),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))$(.field(stringify!($field), &self.$field))*.finish_non_exhaustive()
            }
        }
    };
}
