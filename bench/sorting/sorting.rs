// Sorts n integers and n floats, and n / 4 each of texts, records by key and records by comparison.
#[derive(Clone)]
struct Sale { price: i64, id: i64 }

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
    let (mut numbers, mut floats, mut texts, mut sales) = (vec![], vec![], vec![], vec![]);
    for _ in 0..n {
        numbers.push(random.below(1_000_000_000));
        floats.push(random.below(1_000_000) as f64 / 8.0);
    }
    for id in 0..n / 4 {
        texts.push(format!("item{}", random.below(1_000_000)));
        sales.push(Sale { price: random.below(10_000), id });
    }
    let mut dearest = sales.clone();
    numbers.sort();
    floats.sort_by(f64::total_cmp);
    texts.sort();
    sales.sort_by_key(|sale| sale.price);
    dearest.sort_by(|a, b| b.price.cmp(&a.price).then(b.id.cmp(&a.id)));
    let n = n as usize;
    println!("{} {:.3} {}", numbers[n / 2], floats[n / 2], texts[n / 8]);
    println!("{} {}", sales[n / 8].id, dearest[n / 16].id);
}
