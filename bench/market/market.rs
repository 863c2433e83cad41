// Places, matches and cancels n orders in a book of two sorted maps, and asks for its depth near the best price.
use std::collections::{BTreeMap, VecDeque};

const WINDOW: usize = 20000;

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

/// Orders by price, then age. Bids have negated prices, so the best order is first on both sides.
struct Side { orders: BTreeMap<(i64, i64), i64> }

impl Side {
    /// Fills up to `wanted` at prices up to `limit`, and gives what is left and what was paid.
    fn fill(&mut self, limit: i64, mut wanted: i64) -> (i64, i64) {
        let mut paid = 0;
        while wanted > 0 {
            let Some(mut best) = self.orders.first_entry() else { break };
            let (price, offered) = (best.key().0, *best.get());
            if price > limit {
                break;
            }
            let traded = wanted.min(offered);
            wanted -= traded;
            paid += traded * price.abs();
            if traded == offered {
                best.remove();
            } else {
                *best.get_mut() -= traded;
            }
        }
        (wanted, paid)
    }

    fn depth(&self, ticks: i64) -> i64 {
        let Some((&(best, _), _)) = self.orders.first_key_value() else { return 0 };
        self.orders.range((best, 0)..(best + ticks, 0)).map(|(_, amount)| amount).sum()
    }
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut sides = [Side { orders: BTreeMap::new() }, Side { orders: BTreeMap::new() }];
    let mut placed = VecDeque::new();
    let (mut middle, mut turnover, mut cancelled, mut depth) = (100000, 0, 0, 0);
    for id in 0..n {
        middle += random.below(3) - 1;
        let side = random.below(2) as usize;
        let price = if side == 0 { middle } else { -middle } + random.below(1000) - 150;
        let (left, paid) = sides[1 - side].fill(-price, 1 + random.below(100));
        turnover += paid;
        if left > 0 {
            sides[side].orders.insert((price, id), left);
            placed.push_back((side, (price, id)));
        }
        if placed.len() > WINDOW {
            let (side, key) = placed.pop_front().unwrap();
            cancelled += sides[side].orders.remove(&key).unwrap_or(0);
        }
        if id % 16 == 0 {
            depth += sides[side].depth(50);
        }
    }
    println!("{turnover} {cancelled} {depth} {}", sides[0].orders.len() + sides[1].orders.len());
}
