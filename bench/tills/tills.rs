// Simulates n shoppers who browse and then queue at tills. Events are ordered by time, kind and number.
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

const TILLS: usize = 16;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Action { Pay { till: usize }, Queue { shopper: usize }, Enter { shopper: usize } }

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Event { time: usize, action: Action }

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn schedule(agenda: &mut BinaryHeap<Reverse<Event>>, time: usize, action: Action) {
    agenda.push(Reverse(Event { time, action }));
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut agenda = BinaryHeap::new();
    let mut queues = vec![VecDeque::new(); TILLS];
    let mut entered = HashMap::new();
    let (mut total, mut crowd, mut closing) = (0, 0, 0);
    schedule(&mut agenda, 0, Action::Enter { shopper: 1 });
    while let Some(Reverse(Event { time, action })) = agenda.pop() {
        match action {
            Action::Enter { shopper } => {
                entered.insert(shopper, time);
                crowd = entered.len().max(crowd);
                schedule(&mut agenda, time + random.below(5000), Action::Queue { shopper });
                if shopper < n {
                    schedule(&mut agenda, time + random.below(20), Action::Enter { shopper: shopper + 1 });
                }
            }
            Action::Queue { shopper } => {
                let till = (0..TILLS).min_by_key(|&till| queues[till].len()).unwrap();
                queues[till].push_back(shopper);
                if queues[till].len() == 1 {
                    schedule(&mut agenda, time + random.below(280), Action::Pay { till });
                }
            }
            Action::Pay { till } => {
                let shopper = queues[till].pop_front().unwrap();
                total += time - entered.remove(&shopper).unwrap();
                closing = time;
                if !queues[till].is_empty() {
                    schedule(&mut agenda, time + random.below(280), Action::Pay { till });
                }
            }
        }
    }
    println!("{total} {crowd} {closing}");
}
