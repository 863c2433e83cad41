// Crosses an n by n field with a Deque by fewest steps, and with a BinaryHeap by least cost.
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

const MOVES: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn is_open(field: &[Vec<i64>], x: usize, y: usize) -> bool {
    x < field.len() && y < field.len() && field[x][y] > 0
}

fn total_steps(field: &[Vec<i64>], start: usize) -> i64 {
    let mut seen = vec![vec![false; field.len()]; field.len()];
    let mut queue = VecDeque::from([(0, start, start)]);
    let mut total = 0;
    while let Some((steps, x, y)) = queue.pop_front() {
        total += steps;
        for (dx, dy) in MOVES {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            if is_open(field, x, y) && !seen[x][y] {
                seen[x][y] = true;
                queue.push_back((steps + 1, x, y));
            }
        }
    }
    total
}

fn total_cost(field: &[Vec<i64>], start: usize) -> i64 {
    let mut best = vec![vec![i64::MAX; field.len()]; field.len()];
    let mut heap = BinaryHeap::from([Reverse((0, start, start))]);
    let mut total = 0;
    while let Some(Reverse((cost, x, y))) = heap.pop() {
        total += cost;
        for (dx, dy) in MOVES {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            if is_open(field, x, y) && cost + field[x][y] < best[x][y] {
                best[x][y] = cost + field[x][y];
                heap.push(Reverse((best[x][y], x, y)));
            }
        }
    }
    total
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut field = vec![vec![0; n]; n];
    for x in 0..n {
        for y in 0..n {
            field[x][y] = random.below(10);
        }
    }
    println!("{} {}", total_steps(&field, n / 2), total_cost(&field, n / 2));
}
