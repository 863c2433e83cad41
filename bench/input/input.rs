// Reads lines of a word, an integer and a float from stdin, and totals them.
use std::io::BufRead;

fn main() {
    let (mut lines, mut letters, mut whole, mut fraction) = (0i64, 0, 0, 0.0);
    for line in std::io::stdin().lock().lines() {
        let line = line.unwrap();
        let mut fields = line.split_whitespace();
        lines += 1;
        letters += fields.next().unwrap().len();
        whole += fields.next().unwrap().parse::<i64>().unwrap();
        fraction += fields.next().unwrap().parse::<f64>().unwrap();
    }
    println!("{lines} {letters} {whole} {fraction:.2}");
}
