// Compresses a text of n words with LZW, expands it again, and compares the two.
use std::collections::HashMap;

const CODES: usize = 1 << 16;
const WORDS: &str = "the quick brown fox jumps over a lazy dog while seven wizards box and judge my vow";

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn compress(bytes: &[u8]) -> Vec<usize> {
    let mut table = HashMap::new();
    let mut codes = vec![];
    let mut prefix = bytes[0] as usize;
    for &byte in &bytes[1..] {
        if let Some(&code) = table.get(&(prefix, byte)) {
            prefix = code;
            continue;
        }
        codes.push(prefix);
        if 256 + table.len() < CODES {
            table.insert((prefix, byte), 256 + table.len());
        }
        prefix = byte as usize;
    }
    codes.push(prefix);
    codes
}

fn expand(codes: &[usize]) -> Vec<u8> {
    let mut phrases: Vec<Vec<u8>> = (0..=255).map(|byte| vec![byte]).collect();
    let mut previous = codes[0];
    let mut bytes = phrases[previous].clone();
    for &code in &codes[1..] {
        if phrases.len() < CODES {
            let known = if code < phrases.len() { code } else { previous };
            phrases.push([&phrases[previous][..], &phrases[known][..1]].concat());
        }
        bytes.extend_from_slice(&phrases[code]);
        previous = code;
    }
    bytes
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut text = String::new();
    for _ in 0..n {
        text.push_str(words[random.below(words.len())]);
        text.push(' ');
    }
    let bytes = text.as_bytes();
    let codes = compress(bytes);
    println!("{} {} {} {}", bytes.len(), codes.len(), codes.iter().sum::<usize>(), expand(&codes) == bytes);
}
