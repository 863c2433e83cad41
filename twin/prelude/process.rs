// How a twin starts, writes and ends.

use rt::show::Show;
use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::io::{self, BufWriter, Stdout, Write};
use std::panic::{self, Location, PanicHookInfo};

/// A line and column of the twin, and the `FILE:LINE:COLUMN` in Sprout that it stands for.
pub type Site = (u32, u32, &'static str);
/// A type, with its size and alignment in Sprout.
pub type Layout = (TypeId, i64, i64);

const PANIC_STATUS: i64 = 101;
const UNSUPPORTED_STATUS: i32 = 69;
const STACK_BYTES: usize = 512 << 20;
const SIGABRT: i32 = 6;

thread_local! {
    static SITES: Cell<&'static [Site]> = const { Cell::new(&[]) };
    static LAYOUTS: Cell<&'static [Layout]> = const { Cell::new(&[]) };
    static IS_UNSPECIFIED: Cell<bool> = const { Cell::new(false) };
    static OUT: RefCell<BufWriter<Stdout>> = RefCell::new(BufWriter::new(io::stdout()));
}

extern "C" {
    fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    fn write(descriptor: i32, bytes: *const u8, count: usize) -> isize;
    fn _exit(status: i32) -> !;
}

/// What `main` may return.
pub trait Status {
    fn status(self) -> i64;
}

impl Status for () {
    fn status(self) -> i64 {
        0
    }
}

impl Status for i64 {
    fn status(self) -> i64 {
        self
    }
}

impl<E: Show> Status for Result<(), E> {
    fn status(self) -> i64 {
        let Err(error) = self else { return 0 };
        eprint(&format!("error: {}\n", rt::Shown(error)));
        1
    }
}

pub fn run<S: Status + 'static>(main: fn() -> S, sites: &'static [Site], layouts: Vec<Layout>) {
    panic::set_hook(Box::new(|_| {}));
    if panic::catch_unwind(|| std::hint::black_box(u8::MAX) + 1).is_ok() {
        give_up("the twin must be compiled with `-C overflow-checks=on`");
    }
    panic::set_hook(Box::new(translate_panic));
    // SAFETY: the handler only calls functions that are safe in a signal handler.
    unsafe { signal(SIGABRT, on_abort) };
    let program = move || {
        SITES.set(sites);
        LAYOUTS.set(layouts.leak());
        exit(main().status())
    };
    match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(program) {
        Ok(thread) => drop::<Result<(), _>>(thread.join()),
        Err(_) => give_up("there is no memory for the twin's stack"),
    }
}

// Rust aborts when it runs out of stack or memory, and where that happens is not comparable.
extern "C" fn on_abort(_signal: i32) {
    give_up("the twin ran out of stack or memory")
}

/// Ends a run whose outcome the twin cannot know.
pub fn give_up(reason: &str) -> ! {
    // SAFETY: each piece is readable for its length.
    unsafe {
        for piece in ["\nunsupported: ", reason, "\n"] {
            write(2, piece.as_ptr(), piece.len());
        }
        _exit(UNSUPPORTED_STATUS)
    }
}

/// Runs code for which Sprout promises only the result, not which of the program's functions it
/// calls or how often. If one of those calls could be seen, the twin gives up.
pub fn unspecified<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_UNSPECIFIED.replace(true);
    let result = work();
    IS_UNSPECIFIED.set(before);
    result
}

pub fn is_unspecified() -> bool {
    IS_UNSPECIFIED.get()
}

/// Comes before anything that the rest of the program, or its user, could see.
pub fn side_effect() {
    if is_unspecified() {
        give_up("a comparison, key or hash has a side effect, and its calls are not specified");
    }
}

pub fn layout_of(id: TypeId) -> Layout {
    match LAYOUTS.get().iter().find(|layout| layout.0 == id) {
        Some(layout) => *layout,
        None => give_up("it asks for the layout of a type that has no name outside its scope"),
    }
}

pub fn write_bytes(bytes: &[u8]) {
    side_effect();
    check_written(OUT.with_borrow_mut(|out| out.write_all(bytes)));
}

pub fn flush() {
    check_written(OUT.with_borrow_mut(Write::flush));
}

fn check_written(outcome: io::Result<()>) {
    if outcome.is_err() {
        give_up("its output cannot be written");
    }
}

pub fn print(text: &str) {
    write_bytes(text.as_bytes());
}

pub fn eprint(text: &str) {
    side_effect();
    flush();
    check_written(io::stderr().write_all(text.as_bytes()));
}

pub fn println(line: &str) {
    print(line);
    print("\n");
}

pub fn eprintln(line: &str) {
    eprint(&format!("{line}\n"));
}

pub fn exit(status: i64) -> ! {
    side_effect();
    flush();
    std::process::exit(i32::from(status as u8))
}

/// A Sprout panic, at the program's own call.
#[track_caller]
pub fn fail(message: &str) -> ! {
    fail_at(message, Location::caller())
}

#[track_caller]
pub fn require_argument(is_valid: bool) {
    if !is_valid {
        fail("invalid argument");
    }
}

fn fail_at(message: &str, at: &Location) -> ! {
    side_effect();
    let Some(site) = SITES.get().iter().find(|site| (site.0, site.1) == (at.line(), at.column()))
    else {
        give_up(&format!("the twin cannot place its panic `{message}` at {at}"))
    };
    eprint(&format!("panic: {message} at {}\n", site.2));
    exit(PANIC_STATUS)
}

// Arithmetic is Rust's own, and so are its panics.
fn translate_panic(info: &PanicHookInfo) {
    side_effect();
    let cause = info.payload().downcast_ref::<&str>().and_then(|m| m.strip_prefix("attempt to "));
    let message = match cause {
        Some(cause) if cause.starts_with("shift") => "shift out of range",
        Some(cause) if cause.ends_with("overflow") => "integer overflow",
        Some(cause) if cause.ends_with("zero") => "division by zero",
        _ => give_up(&format!("the twin {info}").replace('\n', " ")),
    };
    fail_at(message, info.location().expect("a panic has a location"))
}
