// Multiplies two n by n matrices, and fills the table of a longest common subsequence.
struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn multiply(a: &[Vec<f64>], b: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let n = a.len();
    let mut product = vec![vec![0.0; n]; n];
    for i in 0..n {
        for k in 0..n {
            for j in 0..n {
                product[i][j] += a[i][k] * b[k][j];
            }
        }
    }
    product
}

fn common_length(xs: &[i64], ys: &[i64]) -> i64 {
    let mut table = vec![vec![0i64; ys.len() + 1]; xs.len() + 1];
    for i in 0..xs.len() {
        for j in 0..ys.len() {
            table[i + 1][j + 1] =
                if xs[i] == ys[j] { table[i][j] + 1 } else { table[i][j + 1].max(table[i + 1][j]) };
        }
    }
    table[xs.len()][ys.len()]
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut matrix = vec![vec![0.0; n]; n];
    for row in &mut matrix {
        for cell in row {
            *cell = random.below(100) as f64 / 4.0;
        }
    }
    let square = multiply(&matrix, &matrix);
    let (mut xs, mut ys) = (vec![0; 6 * n], vec![0; 6 * n]);
    for i in 0..6 * n {
        (xs[i], ys[i]) = (random.below(4), random.below(4));
    }
    println!("{:.4} {}", square[n / 2][n / 3], common_length(&xs, &ys));
}
