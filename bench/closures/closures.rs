// Compiles n random formulas into trees of closures that share a counter, and calls each 200 times.
use std::cell::Cell;
use std::rc::Rc;

type Formula = Box<dyn Fn(i64) -> i64>;

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn compile(random: &mut Random, depth: i64, reads: &Rc<Cell<i64>>) -> Formula {
    if depth == 0 {
        let constant = random.below(10);
        if constant < 5 {
            return Box::new(move |_| constant);
        }
        let reads = reads.clone();
        return Box::new(move |x| {
            reads.set(reads.get() + 1);
            x
        });
    }
    let left = compile(random, depth - 1, reads);
    let right = compile(random, depth - 1, reads);
    match random.below(3) {
        0 => Box::new(move |x| left(x) + right(x)),
        1 => Box::new(move |x| left(x) * right(x) % 1009),
        _ => Box::new(move |x| left(right(x) % 1009)),
    }
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let reads = Rc::new(Cell::new(0));
    let mut total = 0;
    for _ in 0..n {
        let formula = compile(&mut random, 6, &reads);
        for x in 0..200 {
            total += formula(x);
        }
    }
    println!("{total} {}", reads.get());
}
