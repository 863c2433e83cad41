// Keeps n random integer keys in order: counts, looks up, finds successors, walks and drains them.
use std::collections::BTreeMap;

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn churn(random: &mut Random, steps: i64, keys: i64) {
    let mut counts: BTreeMap<i64, i64> = BTreeMap::new();
    for _ in 0..steps {
        *counts.entry(random.below(keys)).or_insert(0) += 1;
    }
    let mut found = 0;
    for _ in 0..steps {
        found += counts.get(&random.below(2 * keys)).copied().unwrap_or(0);
    }
    for step in 0..steps {
        let key = random.below(keys);
        if counts.remove(&key).is_none() {
            counts.insert(key, step % 10);
        }
    }
    let mut nearby = 0;
    for _ in 0..steps / 4 {
        let from = random.below(keys);
        for (_, count) in counts.range(from..from + 20) {
            nearby += count;
        }
    }
    let mut digest = 0;
    while let Some((key, count)) = counts.pop_first() {
        digest = (digest * 31 + key + count) % 1000000007;
    }
    println!("{found} {nearby} {digest}");
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    churn(&mut random, n, n / 2);
    churn(&mut random, n, 1000);
}
