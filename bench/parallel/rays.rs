// Traces one ray for each pixel through a field of spheres, with shadows. Rows are the tasks.
use rayon::prelude::*;

#[derive(Clone, Copy)]
struct Vector(f64, f64, f64);

impl Vector {
    fn dot(self, other: Vector) -> f64 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }
    fn plus(self, other: Vector, k: f64) -> Vector {
        Vector(
            self.0 + other.0 * k,
            self.1 + other.1 * k,
            self.2 + other.2 * k,
        )
    }
}

fn nearest(spheres: &[Vector], from: Vector, way: Vector) -> Option<(f64, Vector)> {
    let mut best: Option<(f64, Vector)> = None;
    for &centre in spheres {
        let offset = from.plus(centre, -1.0);
        let (a, b) = (way.dot(way), offset.dot(way));
        let square = b * b - a * (offset.dot(offset) - 0.16);
        if square > 0.0 {
            let distance = (-b - square.sqrt()) / a;
            if distance > 1e-6 && best.is_none_or(|(other, _)| distance < other) {
                best = Some((distance, centre));
            }
        }
    }
    best
}

fn main() {
    let size = 1400;
    let spheres: Vec<Vector> = (0..200)
        .map(|i| {
            Vector(
                (i % 14 - 7) as f64,
                (i / 14 - 7) as f64,
                (8 + i * 7 % 5) as f64,
            )
        })
        .collect();
    let (eye, light) = (Vector(0.0, 0.0, 0.0), Vector(0.5, 0.7, -0.5));
    let rows: Vec<Vec<u8>> = (0..size)
        .into_par_iter()
        .map(|y| {
            (0..size)
                .map(|x| {
                    let way = Vector(
                        2.0 * x as f64 / size as f64 - 1.0,
                        2.0 * y as f64 / size as f64 - 1.0,
                        1.0,
                    );
                    let Some((distance, centre)) = nearest(&spheres, eye, way) else {
                        return 0;
                    };
                    let hit = eye.plus(way, distance);
                    if nearest(&spheres, hit, light).is_some() {
                        10
                    } else {
                        (hit.plus(centre, -1.0).dot(light) * 600.0) as u8
                    }
                })
                .collect()
        })
        .collect();
    println!(
        "{}",
        rows.iter()
            .flatten()
            .map(|&shade| shade as i64)
            .sum::<i64>()
    );
}
