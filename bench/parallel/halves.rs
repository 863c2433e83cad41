// Finds the longest Collatz path in a range, by halving the range down to a few numbers.
fn steps(mut n: i64) -> i64 {
    let mut count = 0;
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        count += 1;
    }
    count
}

fn longest(low: i64, high: i64) -> i64 {
    if high - low <= 4 {
        return (low..high).fold(0, |most, n| most.max(steps(n)));
    }
    let middle = (low + high) / 2;
    let (left, right) = rayon::join(|| longest(low, middle), || longest(middle, high));
    left.max(right)
}

fn main() {
    println!("{}", longest(1, 3_000_000));
}
