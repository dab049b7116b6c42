//! Taking any value apart, through serde, into its numbers and flags.

use serde::{Serialize, ser};

/// One number or flag in a value. A flag is the number 1, at a path that is there only when the flag is set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    /// A hash of the fields, variants, places and keys that lead to it. Files hold it, so it may never change.
    pub(super) path: u64,
    pub(super) number: f64,
    /// The same number, if it is whole and not negative. All 64 bits count, since it may be a set.
    pub(super) bits: Option<u64>,
}

/// Replaces `leaves` with those of a value. If serialising fails, as the laws would report, it leaves out the rest.
pub(crate) fn list<T: Serialize>(value: &T, leaves: &mut Vec<Leaf>) {
    leaves.clear();
    let _ = value.serialize(Place::at(0, leaves));
}

/// A hash of a whole value.
pub(super) fn key(leaves: &[Leaf]) -> u64 {
    let add = |key, leaf: &Leaf| child(child(key, leaf.path), leaf.bits.unwrap_or(leaf.number.to_bits()));
    leaves.iter().fold(0, add)
}

#[inline(always)]
fn child(path: u64, step: u64) -> u64 {
    let product =
        u128::from(path.rotate_left(29) ^ step.wrapping_add(0x243f_6a88_85a3_08d3)) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A place in a value, and in a compound value the number of parts so far.
struct Place<'a> {
    path: u64,
    parts: u64,
    /// In a map, the key whose value comes next.
    key: u64,
    leaves: &'a mut Vec<Leaf>,
}

type Done = Result<(), std::fmt::Error>;

impl<'a> Place<'a> {
    #[inline(always)]
    fn at(path: u64, leaves: &'a mut Vec<Leaf>) -> Self {
        Self { path, parts: 0, key: 0, leaves }
    }

    #[inline(always)]
    fn number(self, number: f64, bits: Option<u64>) -> Done {
        self.leaves.push(Leaf {
            path: self.path,
            number: if number.is_finite() { number } else { 0.0 },
            bits,
        });
        Ok(())
    }

    /// Sets the flag of a variant, and gives the place of what the variant holds.
    #[inline(always)]
    fn variant(self, variant: u64) -> Self {
        let path = child(self.path, !variant);
        self.leaves.push(Leaf { path, number: 1.0, bits: Some(1) });
        Self::at(child(path, 1 << 32), self.leaves)
    }

    #[inline(always)]
    fn flag(self, variant: u64) -> Done {
        self.variant(variant);
        Ok(())
    }

    #[inline(always)]
    fn part<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.parts += 1;
        value.serialize(Place::at(child(self.path, self.parts), self.leaves))
    }
}

macro_rules! whole_numbers {
    ($($method:ident: $number:ty),*) => {$(
        #[inline(always)]
        fn $method(self, number: $number) -> Done {
            self.number(number as f64, u64::try_from(i128::from(number)).ok())
        }
    )*};
}

impl ser::Serializer for Place<'_> {
    type Ok = ();
    type Error = std::fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    whole_numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    whole_numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);

    fn serialize_u128(self, number: u128) -> Done {
        (number as u64, (number >> 64) as u64).serialize(self)
    }

    fn serialize_i128(self, number: i128) -> Done {
        (number as i64, (number >> 64) as i64).serialize(self)
    }

    fn serialize_f32(self, number: f32) -> Done {
        self.number(number.into(), None)
    }

    fn serialize_f64(self, number: f64) -> Done {
        self.number(number, None)
    }

    #[inline(always)]
    fn serialize_bool(self, is_set: bool) -> Done {
        if is_set { self.flag(1) } else { Ok(()) }
    }

    fn serialize_char(self, letter: char) -> Done {
        self.flag(letter.into())
    }

    fn serialize_str(self, text: &str) -> Done {
        self.flag(text.bytes().fold(0, |hash, byte| child(hash, byte.into())))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Done {
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self.variant(0))
    }

    fn serialize_unit(self) -> Done {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Done {
        self.flag(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(variant.into()))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Self::Error> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Self::Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Self::Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, variant: u32, _: &str, _: usize) -> Result<Self, Self::Error> {
        Ok(self.variant(variant.into()))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Self::Error> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Self::Error> {
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, variant: u32, _: &str, _: usize) -> Result<Self, Self::Error> {
        Ok(self.variant(variant.into()))
    }
}

macro_rules! fixed_parts {
    ($($kind:ident: $method:ident($($name:ty)?) $($skip:ident)?),*) => {$(
        impl ser::$kind for Place<'_> {
            type Ok = ();
            type Error = std::fmt::Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Done {
                self.part(value)
            }

            $(fn $skip(&mut self, _: &str) -> Done {
                self.part(&())
            })?

            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

fixed_parts!(
    SerializeTuple: serialize_element(),
    SerializeTupleStruct: serialize_field(),
    SerializeTupleVariant: serialize_field(),
    SerializeStruct: serialize_field(&str) skip_field,
    SerializeStructVariant: serialize_field(&str) skip_field
);

/// A list also has its length.
impl ser::SerializeSeq for Place<'_> {
    type Ok = ();
    type Error = std::fmt::Error;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.part(value)
    }

    fn end(self) -> Done {
        self.parts.serialize(Place::at(child(self.path, 0), self.leaves))
    }
}

/// Each key of a map is like a variant, so its place among the keys does not matter.
impl ser::SerializeMap for Place<'_> {
    type Ok = ();
    type Error = std::fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        let first = self.leaves.len();
        value.serialize(Place::at(0, self.leaves))?;
        self.key = key(&self.leaves[first..]);
        self.leaves.truncate(first);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(Place::at(self.path, self.leaves).variant(self.key))
    }

    fn end(self) -> Done {
        Ok(())
    }
}
