// Finds the shortest word ladders from n starting words, in a dictionary of five-letter words.
use std::collections::{HashMap, VecDeque};

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn patterns(word: &str) -> impl Iterator<Item = String> + '_ {
    (0..word.len()).map(|i| format!("{}_{}", &word[..i], &word[i + 1..]))
}

fn distances<'a>(start: &'a str, buckets: &HashMap<String, Vec<&'a str>>) -> HashMap<&'a str, i64> {
    let mut steps = HashMap::from([(start, 0)]);
    let mut queue = VecDeque::from([start]);
    while let Some(word) = queue.pop_front() {
        let further = steps[word] + 1;
        for pattern in patterns(word) {
            for &neighbour in &buckets[&pattern] {
                steps.entry(neighbour).or_insert_with(|| {
                    queue.push_back(neighbour);
                    further
                });
            }
        }
    }
    steps
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut words: Vec<String> =
        (0..5000).map(|_| (0..5).map(|_| (b'a' + random.below(8) as u8) as char).collect()).collect();
    words.sort();
    words.dedup();
    let mut buckets: HashMap<String, Vec<&str>> = HashMap::new();
    for word in &words {
        for pattern in patterns(word) {
            buckets.entry(pattern).or_default().push(word);
        }
    }
    let (mut reached, mut total, mut longest) = (0, 0, 0);
    for _ in 0..n {
        let steps = distances(&words[random.below(words.len())], &buckets);
        reached += steps.len();
        total += steps.values().sum::<i64>();
        longest = longest.max(*steps.values().max().unwrap());
    }
    println!("{} {reached} {total} {longest}", words.len());
}
