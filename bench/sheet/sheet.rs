// Fills a spreadsheet of n rows with formulas, parses them, and works out every cell five times.
use std::collections::HashMap;

const COLUMNS: usize = 8;

type Address = (usize, usize);

enum Formula {
    Number(usize),
    Reference(Address),
    Sum(Address, Address),
    Binary(u8, Box<Formula>, Box<Formula>),
}

struct Parser<'a> { text: &'a [u8], position: usize }

impl Parser<'_> {
    fn peek(&self) -> u8 {
        self.text.get(self.position).copied().unwrap_or(0)
    }

    fn take(&mut self) -> u8 {
        let next = self.peek();
        self.position += 1;
        next
    }

    fn number(&mut self) -> usize {
        let mut value = 0;
        while self.peek().is_ascii_digit() {
            value = value * 10 + (self.take() - b'0') as usize;
        }
        value
    }

    fn address(&mut self) -> Address {
        ((self.take() - b'A') as usize, self.number())
    }

    fn atom(&mut self) -> Formula {
        match self.peek() {
            b'0'..=b'9' => Formula::Number(self.number()),
            b'(' => {
                self.take();
                let inner = self.sum();
                self.take();
                inner
            }
            _ => {
                let first = self.address();
                if self.peek() != b':' {
                    return Formula::Reference(first);
                }
                self.take();
                Formula::Sum(first, self.address())
            }
        }
    }

    fn product(&mut self) -> Formula {
        let mut left = self.atom();
        while matches!(self.peek(), b'*' | b'%') {
            left = Formula::Binary(self.take(), Box::new(left), Box::new(self.atom()));
        }
        left
    }

    fn sum(&mut self) -> Formula {
        let mut left = self.product();
        while self.peek() == b'+' {
            left = Formula::Binary(self.take(), Box::new(left), Box::new(self.product()));
        }
        left
    }
}

fn evaluate(formula: &Formula, values: &HashMap<Address, usize>) -> usize {
    match formula {
        Formula::Number(value) => *value,
        Formula::Reference(address) => values[address],
        &Formula::Sum((first, row), (last, _)) => (first..=last).map(|column| values[&(column, row)]).sum(),
        Formula::Binary(operator, left, right) => {
            let (left, right) = (evaluate(left, values), evaluate(right, values));
            match operator {
                b'+' => left + right,
                b'*' => left * right,
                _ => left % right,
            }
        }
    }
}

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn name_above(row: usize, random: &mut Random) -> String {
    let column = (b'A' + random.below(COLUMNS) as u8) as char;
    format!("{column}{}", row - 1 - random.below(row.min(20)))
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut cells = vec![];
    for row in 1..=n {
        for column in 0..COLUMNS {
            let (a, b) = (name_above(row, &mut random), name_above(row, &mut random));
            let above = row - 1;
            let text = match random.below(3) {
                0 => format!("({a}+{b}*{})%10007", random.below(100)),
                1 => format!("(B{above}:F{above}+{a})%9973"),
                _ => format!("({a}+1)*({b}+2)%8191+{column}"),
            };
            cells.push(((column, row), Parser { text: text.as_bytes(), position: 0 }.sum()));
        }
    }
    for input in 1..=5 {
        let mut values: HashMap<_, _> = (0..COLUMNS).map(|column| ((column, 0), input * column)).collect();
        for (address, formula) in &cells {
            values.insert(*address, evaluate(formula, &values));
        }
        println!("{}", values.values().sum::<usize>());
    }
}
