// Runs n rounds of map, filter and fold chains over 10,000 orders.
struct Order { customer: i64, amount: i64, paid: bool }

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
    let mut orders = Vec::new();
    for _ in 0..10_000 {
        let (customer, amount) = (random.below(100), random.below(500));
        orders.push(Order { customer, amount, paid: random.below(4) > 0 });
    }
    let mut total = 0;
    for round in 0..n {
        let amounts: Vec<i64> = orders.iter().filter(|o| o.paid).map(|o| o.amount + round % 3).collect();
        total += amounts.iter().map(|a| a * a).filter(|a| a % 3 == 1).fold(0, |sum, a| (sum + a) % 1_000_003);
        total += amounts.iter().zip(amounts.iter().skip(1)).filter(|(a, b)| a < b).count() as i64;
        total += orders.iter().filter(|o| o.customer == round % 100).map(|o| o.amount).max().unwrap_or(0);
        total += (0..5000).map(|i| i * round).filter(|i| i % 7 == 0).sum::<i64>() % 1000;
    }
    println!("{total}");
}
