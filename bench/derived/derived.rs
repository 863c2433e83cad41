// Sorts, searches and hashes n hands of cards by their derived order, equality and hash.
use std::collections::HashSet;

const PLAYERS: [&str; 4] = ["north", "east", "south", "west"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Suit { Clubs, Diamonds, Hearts, Spades }
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rank { Number(i64), Jack, Queen, King }
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Card { rank: Rank, suit: Suit }
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Hand { player: String, cards: Vec<Card> }

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn deal(random: &mut Random) -> Card {
    let rank = match random.below(13) {
        10 => Rank::Jack,
        11 => Rank::Queen,
        12 => Rank::King,
        number => Rank::Number(number + 1),
    };
    Card { rank, suit: [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades][random.below(4) as usize] }
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut hands = Vec::new();
    for i in 0..n as usize {
        let mut cards = vec![deal(&mut random), deal(&mut random), deal(&mut random)];
        cards.sort();
        hands.push(Hand { player: PLAYERS[i % 4].to_string(), cards });
    }
    let distinct = hands.iter().collect::<HashSet<_>>().len();
    let mut sorted: Vec<&Hand> = hands.iter().collect();
    sorted.sort();
    sorted.dedup();
    let mut positions = 0;
    for hand in &hands {
        positions += sorted.binary_search(&hand).unwrap();
    }
    println!("{distinct} {} {positions}", sorted.len());
}
