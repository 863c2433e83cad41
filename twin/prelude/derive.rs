// The traits that a struct, enum or tuple has when its parts do.

use rt::json::{Json, Value as Document};
use rt::prelude::{Eq, Hash, Ord, Ordering, Reverse, Show};

/// How the fields of a variant are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Unit,
    Positional,
    Named,
    Tuple,
}

/// `derive!(TYPE, ENUM, [VARIANT…] TRAIT[GENERICS]: [WHERE]…)` gives a type those traits.
///
/// `ENUM` is the name of an enum, and otherwise empty. A variant is its number, name and shape,
/// two patterns that bind its fields, and for each field its name and its two bindings.
#[macro_export]
macro_rules! derive {
    ($type:ty, $enum:literal, $variants:tt $($trait:ident $generics:tt $(: [$($where:tt)*])?)*) => {
        $(rt::derive_one!($trait $generics [$($($where)*)?] $type, $enum, $variants);)*
    };
}

#[macro_export]
macro_rules! derive_one {
    (Show [$($generics:tt)*] [$($where:tt)*] $type:ty, $enum:literal, [$(
        $number:literal $name:literal $shape:ident $left:tt $right:tt
        [$($field:literal $a:ident $b:ident)*]
    )*]) => {
        #[allow(unused)]
        impl<$($generics)*> rt::prelude::Show for $type where $($where)* {
            rt::show_by_writing!();
            fn write(self, __f: &mut ::std::fmt::Formatter) -> ::std::fmt::Result {
                match self {$(
                    $left => rt::write_variant(
                        __f, $name, rt::Shape::$shape, &[$(($field, &rt::Shown($a))),*]),
                )*}
            }
        }
    };
    (Eq [$($generics:tt)*] [$($where:tt)*] $type:ty, $enum:literal, [$(
        $number:literal $name:literal $shape:ident $left:tt $right:tt
        [$($field:literal $a:ident $b:ident)*]
    )*]) => {
        #[allow(unused)]
        impl<$($generics)*> rt::prelude::Eq for $type where $($where)* {
            fn eq_(self, __other: Self) -> bool {
                match (self, __other) {
                    $(($left, $right) => true $(&& rt::eq($a, $b))*,)*
                    _ => false,
                }
            }
        }
    };
    (Ord [$($generics:tt)*] [$($where:tt)*] $type:ty, $enum:literal, [$(
        $number:literal $name:literal $shape:ident $left:tt $right:tt
        [$($field:literal $a:ident $b:ident)*]
    )*]) => {
        #[allow(unused)]
        impl<$($generics)*> rt::prelude::Ord for $type where $($where)* {
            fn cmp_(self, __other: Self) -> ::std::cmp::Ordering {
                let __number = |__value: Self| -> i64 { match __value {$($left => $number,)*} };
                match (self, __other) {
                    $(($left, $right) => {
                        $(let __order = rt::prelude::Ord::cmp_($a, $b);
                        if __order.is_ne() {
                            return __order;
                        })*
                        ::std::cmp::Ordering::Equal
                    })*
                    _ => __number(self).cmp(&__number(__other)),
                }
            }
            fn is_identical(self, __other: Self) -> bool {
                match (self, __other) {
                    $(($left, $right) => true $(&& rt::prelude::Ord::is_identical($a, $b))*,)*
                    _ => false,
                }
            }
        }
    };
    (Hash [$($generics:tt)*] [$($where:tt)*] $type:ty, $enum:literal, [$(
        $number:literal $name:literal $shape:ident $left:tt $right:tt
        [$($field:literal $a:ident $b:ident)*]
    )*]) => {
        #[allow(unused)]
        impl<$($generics)*> rt::prelude::Hash for $type where $($where)* {
            fn hash_(self) -> u64 {
                match self {$($left => {
                    let mut __state = rt::mix_hash(0, $number as i64 as u64);
                    $(__state = rt::mix_hash(__state, rt::prelude::Hash::hash_($a));)*
                    __state
                })*}
            }
        }
    };
    (Default [$($generics:tt)*] [$($where:tt)*] $type:ty, $enum:literal, [
        $position:literal $name:literal $shape:ident $left:tt $right:tt
        [$($field:literal $a:ident $b:ident)*] $($other:tt)*
    ]) => {
        #[allow(unused)]
        impl<$($generics)*> rt::prelude::Default for $type where $($where)* {
            fn default_() -> Self {
                $(let $a = rt::prelude::Default::default_();)*
                $left
            }
        }
    };
    (Json [$($generics:tt)*] [$($where:tt)*] $type:ty, $enum:literal, [$(
        $number:literal $name:literal $shape:ident $left:tt $right:tt
        [$($field:literal $a:ident $b:ident)*]
    )*]) => {
        #[allow(unused)]
        impl<$($generics)*> rt::Json for $type where $($where)* {
            fn to_json_(self) -> rt::library::json::Value {
                match self {$($left => rt::Payload::join(
                    $enum, $name, rt::Shape::$shape, &[$(($field, rt::Json::to_json_($a))),*]),
                )*}
            }
            fn from_json_(
                __value: rt::library::json::Value,
            ) -> ::std::result::Result<Self, rt::prelude::String> {
                $(if let ::std::option::Option::Some(mut __payload) =
                    rt::Payload::split($enum, $name, rt::Shape::$shape, __value)
                {
                    __payload.check(&[$($field),*])?;
                    $(let $a = __payload.read($field)?;)*
                    return ::std::result::Result::Ok($left);
                })*
                ::std::result::Result::Err(concat!("expected a variant of ", $enum))
            }
        }
    };
}

/// Takes a type parameter and two bindings for each field.
#[macro_export]
macro_rules! derive_tuple {
    ($($T:ident $a:ident $b:ident)*) => {
        rt::derive!(($($T,)*), "", [0 "" Tuple ($($a,)*) () [$("" $a $b)*]]
            Default[$($T: rt::prelude::Default),*]);
        rt::derive!(($($T,)*), "", [0 "" Tuple ($($a,)*) ($($b,)*) [$("" $a $b)*]]
            Show[$($T: rt::prelude::Show),*] Eq[$($T: rt::prelude::Eq),*]
            Ord[$($T: rt::prelude::Ord),*] Hash[$($T: rt::prelude::Hash),*]
            Json[$($T: rt::Json),*]);
    };
}

// The twin derives longer tuples itself, where it has any.
derive_tuple!();
derive_tuple!(A a0 b0);
derive_tuple!(A a0 b0 B a1 b1);
derive_tuple!(A a0 b0 B a1 b1 C a2 b2);

derive!(Option<T>, "Option", [
    0 "None" Unit None None []
    1 "Some" Positional (Some(a)) (Some(b)) ["" a b]
] Show[T: Show] Eq[T: Eq] Ord[T: Ord] Hash[T: Hash]);

derive!(Result<T, E>, "Result", [
    0 "Ok" Positional (Ok(a)) (Ok(b)) ["" a b]
    1 "Err" Positional (Err(a)) (Err(b)) ["" a b]
] Show[T: Show, E: Show] Eq[T: Eq, E: Eq] Ord[T: Ord, E: Ord] Hash[T: Hash, E: Hash]
    Json[T: Json, E: Json]);

derive!(Ordering, "Ordering", [
    0 "Less" Unit (Self::Less) (Self::Less) []
    1 "Equal" Unit (Self::Equal) (Self::Equal) []
    2 "Greater" Unit (Self::Greater) (Self::Greater) []
] Show[] Eq[] Ord[] Hash[] Json[]);

derive!(Reverse<T>, "", [0 "Reverse" Positional (Self(a)) (Self(b)) ["" a b]]
    Show[T: Show] Eq[T: Eq] Hash[T: Hash] Json[T: Json]);

derive!(Document, "Value", [
    0 "Null" Unit (Self::Null) (Self::Null) []
    1 "Bool" Positional (Self::Bool(a)) (Self::Bool(b)) ["" a b]
    2 "Number" Positional (Self::Number(a)) (Self::Number(b)) ["" a b]
    3 "Str" Positional (Self::Str(a)) (Self::Str(b)) ["" a b]
    4 "Array" Positional (Self::Array(a)) (Self::Array(b)) ["" a b]
    5 "Object" Positional (Self::Object(a)) (Self::Object(b)) ["" a b]
] Show[] Eq[]);
