// Casts n by n rays, and their shadow rays, into a scene of balls, discs and a floor, each called through `dyn`.
#[derive(Clone, Copy)]
struct Vector(f64, f64, f64);

impl Vector {
    fn dot(self, other: Vector) -> f64 { self.0 * other.0 + self.1 * other.1 + self.2 * other.2 }
    fn minus(self, other: Vector) -> Vector { Vector(self.0 - other.0, self.1 - other.1, self.2 - other.2) }
    fn times(self, k: f64) -> Vector { Vector(self.0 * k, self.1 * k, self.2 * k) }
    fn unit(self) -> Vector { self.times(1.0 / self.dot(self).sqrt()) }
}

trait Shape {
    fn hit(&self, from: Vector, along: Vector) -> Option<f64>;
}

struct Ball { centre: Vector, radius: f64 }
struct Disc { centre: Vector, facing: Vector, radius: f64 }
struct Floor(f64);

fn ahead(distance: f64) -> Option<f64> { (distance > 1e-6).then_some(distance) }

impl Shape for Ball {
    fn hit(&self, from: Vector, along: Vector) -> Option<f64> {
        let offset = self.centre.minus(from);
        let middle = offset.dot(along);
        let square = middle * middle - offset.dot(offset) + self.radius * self.radius;
        ahead(middle - (square >= 0.0).then(|| square.sqrt())?)
    }
}

impl Shape for Disc {
    fn hit(&self, from: Vector, along: Vector) -> Option<f64> {
        let offset = self.centre.minus(from);
        let distance = ahead(offset.dot(self.facing) / along.dot(self.facing))?;
        let miss = along.times(distance).minus(offset);
        (miss.dot(miss) < self.radius * self.radius).then_some(distance)
    }
}

impl Shape for Floor {
    fn hit(&self, from: Vector, along: Vector) -> Option<f64> {
        ahead((self.0 - from.1) / along.1).filter(|_| along.1 < 0.0)
    }
}

/// The distance to the nearest shape along a ray from the origin, if the sun shines there.
fn sunlit(scene: &[Box<dyn Shape>], along: Vector, sun: Vector) -> Option<f64> {
    let eye = Vector(0.0, 0.0, 0.0);
    let distance = scene.iter().filter_map(|shape| shape.hit(eye, along)).min_by(f64::total_cmp)?;
    let point = along.times(distance);
    scene.iter().all(|shape| shape.hit(point, sun).is_none()).then_some(distance)
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut scene: Vec<Box<dyn Shape>> = vec![Box::new(Floor(-5.0))];
    for i in 0..40 {
        let (x, y, z) = (i * 7 % 13 - 6, i * 5 % 9 - 4, 12 + i % 11);
        let centre = Vector(x as f64, y as f64, z as f64);
        let radius = 0.5 + (i % 4) as f64 / 4.0;
        if i * i % 7 < 2 {
            scene.push(Box::new(Disc { centre, facing: Vector(0.3, 0.5, -1.0).unit(), radius }));
        } else {
            scene.push(Box::new(Ball { centre, radius }));
        }
    }
    let sun = Vector(-1.0, 2.0, -1.5).unit();
    let (mut lit, mut total) = (0, 0.0);
    for row in 0..n {
        for column in 0..n {
            let (x, y) = (column as f64 / n as f64 - 0.5, 0.5 - row as f64 / n as f64);
            if let Some(distance) = sunlit(&scene, Vector(x, y, 1.0).unit(), sun) {
                lit += 1;
                total += distance;
            }
        }
    }
    println!("{lit} {total:.3}");
}
