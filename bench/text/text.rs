// Formats n records, then splits, trims, parses, searches and rejoins each of them.
const CITIES: [&str; 7] = ["Oslo", "São Paulo", "Kyoto", "Nairobi", "Lima", "Reykjavík", "Perth"];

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
    let (mut total, mut vowels, mut bytes) = (0, 0i64, 0);
    for id in 0..n {
        let city = CITIES[random.below(7) as usize];
        let record = format!("{id}, user_{} , {city},score={}", random.below(5000), random.below(100));
        let fields: Vec<&str> = record.split(',').map(|field| field.trim()).collect();
        total += fields[0].parse::<i64>().unwrap() % 7;
        if let Some((_, score)) = fields[3].split_once('=') {
            total += score.parse::<i64>().unwrap();
        }
        if fields[1].starts_with("user_1") || fields[2].contains("ro") {
            total += 1;
        }
        for c in fields[2].chars() {
            if matches!(c, 'a' | 'e' | 'i' | 'o' | 'u') {
                vowels += 1;
            }
        }
        bytes += fields.join(" | ").replace("user_", "#").to_ascii_uppercase().len();
    }
    println!("{total} {vowels} {bytes}");
}
