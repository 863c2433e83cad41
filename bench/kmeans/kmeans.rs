// Groups n points of six dimensions into twelve clusters, in twenty rounds of k-means.
const DIMENSIONS: usize = 6;
const CLUSTERS: usize = 12;

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y) * (x - y)).sum()
}

fn nearest(point: &[f64], centres: &[Vec<f64>]) -> (usize, f64) {
    centres
        .iter()
        .map(|centre| distance(point, centre))
        .enumerate()
        .fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

fn improve(points: &[Vec<f64>], centres: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut sums = vec![vec![0.0; DIMENSIONS]; CLUSTERS];
    let mut sizes = vec![0i64; CLUSTERS];
    for point in points {
        let (cluster, _) = nearest(point, centres);
        sizes[cluster] += 1;
        for (sum, x) in sums[cluster].iter_mut().zip(point) {
            *sum += x;
        }
    }
    sums.iter().zip(sizes).map(|(sum, size)| sum.iter().map(|x| x / size.max(1) as f64).collect()).collect()
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let points: Vec<Vec<f64>> =
        (0..n).map(|_| (0..DIMENSIONS).map(|_| random.below(10_000) as f64 / 100.0).collect()).collect();
    let centres = (0..20).fold(points[..CLUSTERS].to_vec(), |centres, _| improve(&points, &centres));
    let errors: Vec<f64> = points.iter().map(|point| nearest(point, &centres).1).collect();
    println!("{:.3} {}", errors.iter().sum::<f64>(), errors.iter().filter(|&&error| error > 3000.0).count());
}
