// The first n digits of pi by a spigot, on big numbers with limbs of nine decimal digits.
const BASE: i64 = 1_000_000_000;

/// The lowest limb comes first, and the highest is never 0.
struct Big { limbs: Vec<i64> }

impl Big {
    fn scale(&mut self, factor: i64) {
        let mut carry = 0;
        for limb in &mut self.limbs {
            let product = *limb * factor + carry;
            *limb = product % BASE;
            carry = product / BASE;
        }
        if carry > 0 {
            self.limbs.push(carry);
        }
    }

    fn plus(&self, other: &Big) -> Big {
        let length = self.limbs.len().max(other.limbs.len());
        let (mut limbs, mut carry) = (Vec::with_capacity(length + 1), 0);
        for i in 0..length {
            let sum = self.limbs.get(i).unwrap_or(&0) + other.limbs.get(i).unwrap_or(&0) + carry;
            carry = (sum >= BASE) as i64;
            limbs.push(sum - carry * BASE);
        }
        if carry > 0 {
            limbs.push(carry);
        }
        Big { limbs }
    }

    fn subtract(&mut self, other: &Big) {
        let mut borrow = 0;
        for (i, limb) in self.limbs.iter_mut().enumerate() {
            let difference = *limb - other.limbs.get(i).unwrap_or(&0) - borrow;
            borrow = (difference < 0) as i64;
            *limb = difference + borrow * BASE;
        }
        while self.limbs.last() == Some(&0) {
            self.limbs.pop();
        }
    }

    fn is_below(&self, other: &Big) -> bool {
        if self.limbs.len() != other.limbs.len() {
            return self.limbs.len() < other.limbs.len();
        }
        self.limbs.iter().rev().lt(other.limbs.iter().rev())
    }
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let (mut step, mut rest, mut unit) = (Big { limbs: vec![1] }, Big { limbs: vec![] }, Big { limbs: vec![1] });
    let (mut digits, mut digit, mut k) = (Vec::new(), 0, 0);
    // What is left of pi is at least digit + rest / unit, and less than 4 * step / unit above that.
    while digits.len() < n {
        k += 1;
        let twice = step.plus(&step);
        rest = rest.plus(&twice);
        while !rest.is_below(&unit) {
            rest.subtract(&unit);
            digit += 1;
        }
        if rest.plus(&twice).is_below(&unit) {
            digits.push(digit);
            digit = 0;
            rest.scale(10);
            step.scale(10);
        }
        step.scale(k);
        rest.scale(2 * k + 1);
        unit.scale(2 * k + 1);
    }
    let last: String = digits[n.saturating_sub(10)..].iter().map(i64::to_string).collect();
    println!("{} {last}", digits.iter().sum::<i64>());
}
