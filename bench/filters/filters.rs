// Runs n thousand samples through 64 random filters of six types, each called through `dyn`.
trait Filter {
    fn feed(&mut self, sample: i64) -> i64;
    fn level(&self) -> i64 {
        0
    }
}

struct Gain(i64);
struct Clip(i64);
struct Invert;
struct Delay(i64);
struct Average(i64);
struct Mix(Box<dyn Filter>, Box<dyn Filter>);

impl Filter for Gain {
    fn feed(&mut self, sample: i64) -> i64 {
        (sample * self.0 + 1) & 0xffff
    }
}

impl Filter for Clip {
    fn feed(&mut self, sample: i64) -> i64 {
        sample.min(self.0)
    }
}

impl Filter for Invert {
    fn feed(&mut self, sample: i64) -> i64 {
        sample ^ 0xffff
    }
}

impl Filter for Delay {
    fn feed(&mut self, sample: i64) -> i64 {
        std::mem::replace(&mut self.0, sample)
    }
    fn level(&self) -> i64 {
        self.0
    }
}

impl Filter for Average {
    fn feed(&mut self, sample: i64) -> i64 {
        self.0 = (self.0 + sample) >> 1;
        self.0
    }
    fn level(&self) -> i64 {
        self.0
    }
}

impl Filter for Mix {
    fn feed(&mut self, sample: i64) -> i64 {
        (self.0.feed(sample) + self.1.feed(sample)) & 0xffff
    }
    fn level(&self) -> i64 {
        self.0.level() + self.1.level()
    }
}

fn choose(seed: &mut i64) -> Box<dyn Filter> {
    *seed = *seed * 48271 % 2147483647;
    match *seed % 6 {
        0 => Box::new(Gain(*seed % 97)),
        1 => Box::new(Clip(60000 + *seed % 5000)),
        2 => Box::new(Invert),
        3 => Box::new(Delay(0)),
        4 => Box::new(Average(0)),
        _ => Box::new(Mix(choose(seed), choose(seed))),
    }
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut seed = 42;
    let mut filters = Vec::new();
    for _ in 0..64 {
        filters.push(choose(&mut seed));
    }
    let (mut output, mut levels) = (0, 0);
    for time in 0..n * 1000 {
        for filter in &mut filters {
            output += filter.feed(time & 0xffff);
        }
        for filter in &filters {
            levels += filter.level();
        }
    }
    println!("{output} {levels}");
}
