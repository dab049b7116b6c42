//! Hashing a value through `Serialize`, for actions, which need not implement `Hash`.

use std::fmt::Error;
use std::hash::{Hash, Hasher};

use serde::ser::{self, Serialize, Serializer};

/// A value that refuses to be serialized gets the hash of its start, which is slower to look up but not wrong.
#[inline(always)]
pub(super) fn hash(value: &impl Serialize) -> u64 {
    let mut hashing = Hashing(0);
    let _ = value.serialize(&mut hashing);
    hashing.finish()
}

/// Only the high bits of its result are well mixed. Most actions are a few small numbers, which then cost one multiplication in all.
struct Hashing(u64);

impl Hasher for Hashing {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            self.0 = self.0.rotate_left(7).wrapping_add(word);
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// Defines methods that hash one expression of their arguments.
macro_rules! hash_methods {
    ($($method:ident($($argument:tt: $type:ty),*) => $hashed:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Result<(), Error> {
            $hashed.hash(self);
            Ok(())
        }
    )*};
}

/// Defines methods that begin a compound value, whose parts the same serializer then takes.
macro_rules! compound_methods {
    ($($method:ident($($argument:tt: $type:ty),*) => $hashed:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Result<Self, Error> {
            $hashed.hash(self);
            Ok(self)
        }
    )*};
}

type Name = &'static str;

impl Serializer for &mut Hashing {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    hash_methods! {
        serialize_bool(value: bool) => value;
        serialize_i8(value: i8) => value;
        serialize_i16(value: i16) => value;
        serialize_i32(value: i32) => value;
        serialize_i64(value: i64) => value;
        serialize_i128(value: i128) => value;
        serialize_u8(value: u8) => value;
        serialize_u16(value: u16) => value;
        serialize_u32(value: u32) => value;
        serialize_u64(value: u64) => value;
        serialize_u128(value: u128) => value;
        serialize_f32(value: f32) => value.to_bits();
        serialize_f64(value: f64) => value.to_bits();
        serialize_char(value: char) => value;
        serialize_str(value: &str) => value;
        serialize_bytes(value: &[u8]) => value;
        serialize_none() => u8::MAX;
        serialize_unit() => ();
        serialize_unit_struct(_: Name) => ();
        serialize_unit_variant(_: Name, index: u32, _: Name) => index;
    }

    compound_methods! {
        serialize_seq(length: Option<usize>) => length;
        serialize_tuple(_: usize) => ();
        serialize_tuple_struct(_: Name, _: usize) => ();
        serialize_tuple_variant(_: Name, index: u32, _: Name, _: usize) => index;
        serialize_map(length: Option<usize>) => length;
        serialize_struct(_: Name, _: usize) => ();
        serialize_struct_variant(_: Name, index: u32, _: Name, _: usize) => index;
    }

    #[inline(always)]
    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: Name, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        _: Name,
        index: u32,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        (index, value).serialize(self)
    }
}

/// Implements the traits for the parts of compound values: each part is hashed in turn.
macro_rules! parts {
    ($($trait:ident { $($method:ident($($name:ty)?)),* })*) => {$(
        impl ser::$trait for &mut Hashing {
            type Ok = ();
            type Error = Error;

            $(
                #[inline(always)]
                fn $method<T: ?Sized + Serialize>(&mut self, $(_: $name,)? part: &T) -> Result<(), Error> {
                    part.serialize(&mut **self)
                }
            )*

            #[inline(always)]
            fn end(self) -> Result<(), Error> {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}
