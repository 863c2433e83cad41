// Groups n made-up words by their sorted letters, in a map from text to arrays of text.
use std::collections::HashMap;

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
    let mut groups: HashMap<String, Vec<String>> = HashMap::new();
    for _ in 0..n {
        let mut word = String::new();
        for _ in 0..3 + random.below(5) {
            word.push((b'a' + random.below(14) as u8) as char);
        }
        let mut letters: Vec<char> = word.chars().collect();
        letters.sort();
        groups.entry(letters.into_iter().collect()).or_default().push(word);
    }
    let (size, key) = groups.iter().map(|(key, words)| (words.len(), key)).max().unwrap();
    println!("{} {size} {key} {}", groups.len(), groups[key][0]);
}
