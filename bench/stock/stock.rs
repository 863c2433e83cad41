// Parses n stock records from CSV, prices them by a list of rules, and prints them in order with subtotals.
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write as _;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Item<'a> { depot: String, product: &'a str, count: i64, cents: i64 }

type Rule = Box<dyn Fn(&Item, i64) -> i64>;

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn bulk_discount(least: i64, percent: i64) -> Rule {
    Box::new(move |item, cents| if item.count >= least { cents - cents * percent / 100 } else { cents })
}

fn surcharge(prefix: &'static str, extra: i64) -> Rule {
    Box::new(move |item, cents| if item.product.starts_with(prefix) { cents + extra } else { cents })
}

fn parse_item(line: &str) -> Option<Item<'_>> {
    let mut fields = line.split(',');
    Some(Item {
        depot: fields.next()?.to_ascii_uppercase(),
        product: fields.next()?.trim(),
        count: fields.next()?.parse().ok()?,
        cents: fields.next()?.parse().ok()?,
    })
}

fn money(cents: i64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let depots = ["north", "south", "harbour", "airport", "centre"];
    let kinds = ["bolt", "glass", "hinge", "paint", "plank", "rope"];
    let mut csv = String::from("depot,product,count,cents\n");
    for _ in 0..n {
        let (depot, kind) = (depots[random.below(5)], kinds[random.below(6)]);
        let (model, count, cents) = (random.below(5000), random.below(200), random.below(9000));
        writeln!(csv, "{depot}, {kind}-{model} ,{count},{cents}").unwrap();
    }
    let rules = [surcharge("glass", 250), bulk_discount(50, 5), bulk_discount(150, 10)];
    let mut items: Vec<Item> = csv.lines().filter_map(parse_item).filter(|item| item.count > 0).collect();
    items.sort();
    let mut totals: BTreeMap<&str, i64> = BTreeMap::new();
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for item in &items {
        let cents = rules.iter().fold(item.cents * item.count, |cents, rule| rule(item, cents));
        *totals.entry(&item.depot).or_default() += cents;
        writeln!(out, "{:<8}{:<12}{:>4}{:>10}", item.depot, item.product, item.count, money(cents)).unwrap();
    }
    for (depot, cents) in totals {
        writeln!(out, "{depot}: {}", money(cents)).unwrap();
    }
}
