// Runs n generations of the Game of Life on a set of cells, counting neighbours in a map.
use std::collections::{HashMap, HashSet};

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn step(alive: &HashSet<(i64, i64)>) -> HashSet<(i64, i64)> {
    let mut neighbours: HashMap<(i64, i64), i64> = HashMap::new();
    for (x, y) in alive {
        for dx in -1..=1 {
            for dy in -1..=1 {
                if dx != 0 || dy != 0 {
                    *neighbours.entry((x + dx, y + dy)).or_insert(0) += 1;
                }
            }
        }
    }
    let mut next = HashSet::new();
    for (cell, count) in neighbours {
        if count == 3 || (count == 2 && alive.contains(&cell)) {
            next.insert(cell);
        }
    }
    next
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut alive = HashSet::new();
    for _ in 0..15_000 {
        alive.insert((random.below(200), random.below(200)));
    }
    for _ in 0..n {
        alive = step(&alive);
    }
    println!("{}", alive.len());
}
