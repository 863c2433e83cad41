// What a program knows as `std`.

pub use rt::prelude;

pub mod convert {
    pub use rt::prelude::{From, Into};
}

pub mod default {
    pub use rt::prelude::Default;
}

pub mod error {
    pub use rt::error::{Context, Error};
}

pub mod cmp {
    pub use rt::prelude::{Eq, Ord, Ordering, Reverse};

    pub fn min<T: Ord>(a: T, b: T) -> T {
        a.min_(b)
    }

    pub fn max<T: Ord>(a: T, b: T) -> T {
        a.max_(b)
    }
}

pub mod env {
    use rt::memory::freeze;
    use rt::prelude::String;
    use std::os::unix::ffi::OsStringExt;

    #[track_caller]
    pub fn args() -> rt::Array<String> {
        let mut all = Vec::new();
        for argument in std::env::args_os().skip(1) {
            all.push(super::io::decode(argument.into_vec()));
        }
        freeze(all)
    }

    pub fn var(name: String) -> Option<String> {
        let (_, value) = std::env::vars_os().find(|(key, _)| key == name)?;
        value.into_string().ok().map(rt::text)
    }
}

pub mod fs {
    use rt::memory::freeze;
    use rt::prelude::String;
    use rt::process::{give_up, side_effect};

    fn describe(path: String, error: &std::io::Error) -> String {
        match error.to_string().split_once(" (os error") {
            Some((cause, _)) => rt::text(format!("{path}: {cause}")),
            None => give_up("Rust refuses a path before the C library sees it"),
        }
    }

    pub fn read(path: String) -> Result<rt::Array<u8>, String> {
        std::fs::read(path).map(freeze).map_err(|error| describe(path, &error))
    }

    pub fn read_to_string(path: String) -> Result<String, String> {
        std::str::from_utf8(read(path)?).map_err(|_| rt::text(format!("{path}: not valid UTF-8")))
    }

    pub fn write_bytes(path: String, bytes: rt::Array<u8>) -> Result<(), String> {
        side_effect();
        std::fs::write(path, bytes).map_err(|error| describe(path, &error))
    }

    pub fn write(path: String, text: String) -> Result<(), String> {
        write_bytes(path, text.as_bytes())
    }

    pub fn exists(path: String) -> bool {
        std::path::Path::new(path).exists()
    }
}

pub mod hint {
    pub use std::hint::black_box;
}

pub mod iter {
    pub use rt::iter::*;
    pub use rt::iter_sources::*;
}

pub mod io {
    use rt::memory::freeze;
    use rt::prelude::String;
    pub use rt::process::flush;
    use rt::process::{give_up, side_effect};
    use std::io::{BufRead, Read, StdinLock};

    fn input(read: fn(&mut StdinLock, &mut Vec<u8>) -> std::io::Result<usize>) -> Vec<u8> {
        side_effect();
        flush();
        let mut bytes = Vec::new();
        if read(&mut std::io::stdin().lock(), &mut bytes).is_err() {
            give_up("its input cannot be read");
        }
        bytes
    }

    #[track_caller]
    pub(super) fn decode(bytes: Vec<u8>) -> String {
        match std::str::from_utf8(freeze(bytes)) {
            Ok(text) => text,
            Err(_) => rt::fail("input is not valid UTF-8"),
        }
    }

    #[track_caller]
    pub fn read_line() -> Option<String> {
        decode(input(|stdin, bytes| stdin.read_until(b'\n', bytes))).lines().next()
    }

    #[track_caller]
    pub fn read_all() -> String {
        decode(read_bytes().to_vec())
    }

    pub fn read_bytes() -> rt::Array<u8> {
        freeze(input(|stdin, bytes| stdin.read_to_end(bytes)))
    }

    pub fn write_bytes(bytes: rt::Array<u8>) {
        rt::process::write_bytes(bytes);
    }
}

pub mod json {
    pub use rt::json::{Json, Value};
    pub use rt::json_text::{decode, encode, pretty};
}

// Layout is Sprout's own, so the twin is told the answers.
pub mod mem {
    use rt::process::layout_of;
    use std::any::TypeId;
    pub use std::mem::{replace, swap};

    pub fn take<T: rt::prelude::Default>(place: &mut T) -> T {
        replace(place, T::default_())
    }

    pub fn size_of<T: 'static>() -> i64 {
        layout_of(TypeId::of::<T>()).1
    }

    pub fn align_of<T: 'static>() -> i64 {
        layout_of(TypeId::of::<T>()).2
    }

    pub fn stride_of<T: 'static>() -> i64 {
        size_of::<T>()
    }
}

pub mod path {
    use rt::prelude::String;
    use std::ffi::OsStr;
    use std::path::Path;

    fn part(path: String, pick: fn(&Path) -> Option<&OsStr>) -> Option<String> {
        pick(Path::new(path))?.to_str()
    }

    pub fn join(a: String, b: String) -> String {
        rt::text(Path::new(a).join(b).to_string_lossy().into_owned())
    }

    pub fn parent(path: String) -> Option<String> {
        Path::new(path).parent()?.to_str()
    }

    pub fn file_name(path: String) -> Option<String> {
        part(path, Path::file_name)
    }

    pub fn file_stem(path: String) -> Option<String> {
        part(path, Path::file_stem)
    }

    pub fn extension(path: String) -> Option<String> {
        part(path, Path::extension)
    }
}

pub mod thread {
    pub fn join<A, B>(a: &dyn Fn() -> A, b: &dyn Fn() -> B) -> (A, B) {
        (a(), b())
    }
}

pub mod process {
    pub use rt::process::exit;
}

pub mod time {
    use std::sync::LazyLock;
    use std::time::Instant;

    pub fn now() -> f64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed().as_secs_f64()
    }
}
