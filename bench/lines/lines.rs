// Prints n lines of integers, floats and padded text.
use std::io::{BufWriter, Write};

const NAMES: [&str; 4] = ["oak", "birch", "willow", "fir"];

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut out = BufWriter::new(std::io::stdout().lock());
    for i in 0..n {
        let value = random.below(1_000_000);
        match i % 4 {
            0 => writeln!(out, "{i} {value}"),
            1 => writeln!(out, "{:<8}|{value:>9}|{:04x}", NAMES[value as usize % 4], value % 65536),
            2 => writeln!(out, "mean of {i}: {:.3}", value as f64 / 7.0),
            _ => writeln!(out, "{:?}", (2 * value + 1) as f64 / 8.0),
        }
        .unwrap();
    }
}
