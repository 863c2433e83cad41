// Corrects n misspelt words by finding the least edit distance in a dictionary of 1,000.
const SYLLABLES: &str = "ba con de er fi gra ing jo ka lu ment no pre qui ro sta tion un ver wy";

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn distance(from: &str, to: &str) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (i, old) in from.bytes().enumerate() {
        let mut diagonal = row[0];
        row[0] = i + 1;
        for (j, new) in to.bytes().enumerate() {
            let replaced = diagonal + (old != new) as usize;
            diagonal = row[j + 1];
            row[j + 1] = replaced.min(diagonal + 1).min(row[j] + 1);
        }
    }
    row[to.len()]
}

fn nearest<'a>(dictionary: &'a [String], typed: &str) -> (&'a str, usize) {
    let (mut best, mut least) = ("", usize::MAX);
    for word in dictionary {
        if word.len().abs_diff(typed.len()) < least {
            let edits = distance(typed, word);
            if edits < least {
                (best, least) = (word, edits);
            }
        }
    }
    (best, least)
}

fn misspell(word: &str, random: &mut Random) -> String {
    let at = random.below(word.len());
    let letter = (b'a' + random.below(26) as u8) as char;
    match random.below(3) {
        0 => format!("{}{}", &word[..at], &word[at + 1..]),
        1 => format!("{}{letter}{}", &word[..at], &word[at..]),
        _ => format!("{}{letter}{}", &word[..at], &word[at + 1..]),
    }
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let syllables: Vec<&str> = SYLLABLES.split(' ').collect();
    let mut dictionary = Vec::new();
    for _ in 0..1000 {
        let mut word = String::new();
        for _ in 0..2 + random.below(4) {
            word.push_str(syllables[random.below(syllables.len())]);
        }
        dictionary.push(word);
    }
    let (mut restored, mut total) = (0, 0);
    for _ in 0..n {
        let meant = &dictionary[random.below(dictionary.len())];
        let typed = misspell(&misspell(meant, &mut random), &mut random);
        let (word, edits) = nearest(&dictionary, &typed);
        restored += (word == meant) as usize;
        total += edits;
    }
    println!("{restored} {total}");
}
