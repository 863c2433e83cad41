// Counts the words of many texts, each into a map of its own, and then merges the maps.
use rayon::prelude::*;
use std::collections::HashMap;
use std::fmt::Write;

fn text_of(seed: i64) -> String {
    let (mut state, mut text) = (seed + 1, String::new());
    for _ in 0..200_000 {
        state = state * 48271 % 2147483647;
        write!(text, "w{} ", state % 70 * (state / 70 % 70)).unwrap();
    }
    text
}

fn main() {
    let tallies: Vec<HashMap<String, i64>> = (0..64i64)
        .into_par_iter()
        .map(|seed| {
            let text = text_of(seed);
            let mut counts: HashMap<&str, i64> = HashMap::new();
            for word in text.split_whitespace() {
                *counts.entry(word).or_insert(0) += 1;
            }
            counts
                .into_iter()
                .map(|(word, count)| (word.to_string(), count))
                .collect()
        })
        .collect();
    let mut totals: HashMap<String, i64> = HashMap::new();
    for (word, count) in tallies.into_iter().flatten() {
        *totals.entry(word).or_insert(0) += count;
    }
    println!("{} {}", totals.len(), totals["w0"]);
}
