// Answers range queries on one large tree that all tasks share.
use rayon::prelude::*;

struct Node(Tree, i64, Tree);
type Tree = Option<Box<Node>>;

fn build(low: i64, high: i64) -> Tree {
    let middle = (low + high) / 2;
    (low != high).then(|| {
        Box::new(Node(
            build(low, middle),
            middle * 3,
            build(middle + 1, high),
        ))
    })
}

fn count_odd(tree: &Tree, low: i64, high: i64) -> i64 {
    let Some(Node(left, key, right)) = tree.as_deref() else {
        return 0;
    };
    let below = if *key > low {
        count_odd(left, low, high)
    } else {
        0
    };
    let above = if *key < high {
        count_odd(right, low, high)
    } else {
        0
    };
    below + above + (low <= *key && *key <= high && key % 2 == 1) as i64
}

fn main() {
    let tree = build(0, 500_000);
    let counts: Vec<i64> = (0..300_000i64)
        .into_par_iter()
        .map(|query| {
            let low = query * 7919 % 1_500_000;
            count_odd(&tree, low, low + 1000)
        })
        .collect();
    println!("{}", counts.iter().sum::<i64>());
}
