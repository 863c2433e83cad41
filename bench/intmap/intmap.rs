// Counts, looks up and removes n random integer keys in a large map, and in a small one.
use std::collections::HashMap;

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn churn(random: &mut Random, steps: i64, keys: i64) {
    let mut counts: HashMap<i64, i64> = HashMap::new();
    for _ in 0..steps {
        *counts.entry(random.below(keys)).or_insert(0) += 1;
    }
    let mut found = 0;
    for _ in 0..steps {
        found += counts.get(&random.below(2 * keys)).unwrap_or(&0);
    }
    for step in 0..steps {
        let key = random.below(keys);
        if counts.remove(&key).is_none() {
            counts.insert(key, step % 10);
        }
    }
    println!("{} {found} {}", counts.len(), counts.values().sum::<i64>());
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    churn(&mut random, n, n / 2);
    churn(&mut random, n, 1000);
}
