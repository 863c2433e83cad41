// Answers six questions about 40 weather stations with lazy iterator chains, for each of n seasons.
use std::iter::successors;

struct Station { height: i64, readings: Vec<i64> }

fn noise(seed: i64) -> impl Iterator<Item = i64> {
    successors(Some(seed), |state| Some(state * 48271 % 2147483647)).skip(2)
}

fn station(seed: i64) -> Station {
    let readings = noise(seed)
        .map(|random| random % 21 - 10)
        .scan(0, |level, change| {
            *level = *level * 9 / 10 + change;
            Some(*level)
        })
        .take(90)
        .collect();
    Station { height: seed * 37 % 2000, readings }
}

fn frost(stations: &[Station]) -> i64 {
    stations
        .iter()
        .filter(|station| station.height > 500)
        .flat_map(|station| station.readings.iter().map(|reading| reading - station.height / 200))
        .filter(|&reading| reading < 0)
        .map(|reading| -reading)
        .sum()
}

fn rises(station: &Station) -> i64 {
    let days = station.readings.iter();
    days.clone().zip(days.skip(1)).map(|(before, after)| after - before).filter(|&rise| rise > 5).count() as i64
}

fn likeness(stations: &[Station]) -> i64 {
    stations
        .iter()
        .zip(stations.iter().rev())
        .flat_map(|(one, other)| one.readings.iter().zip(other.readings.iter()))
        .map(|(a, b)| a * b)
        .sum()
}

fn first_spell(station: &Station) -> i64 {
    let days = station.readings.iter();
    days.skip_while(|&&day| day <= 0).take_while(|&&day| day > 0).count() as i64
}

fn warmest_week(station: &Station) -> Option<i64> {
    station.readings.iter().step_by(7).enumerate().max_by_key(|&(_, reading)| reading).map(|(week, _)| week as i64)
}

fn digest(stations: &[Station]) -> i64 {
    stations
        .iter()
        .map(|station| station.readings.iter())
        .flat_map(|days| days.clone().take(10).chain(days.rev().take(10)))
        .zip([3, 5, 7].iter().cycle())
        .fold(0, |hash, (reading, weight)| (hash * 31 + reading.abs() * weight) % 1000003)
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut totals = [0; 6];
    for season in 0..n {
        let stations: Vec<Station> = (1..=40).map(|id| station(season * 40 + id)).collect();
        totals[0] += frost(&stations);
        totals[1] += stations.iter().map(rises).sum::<i64>();
        totals[2] += likeness(&stations);
        totals[3] += stations.iter().map(first_spell).max().unwrap();
        totals[4] += stations.iter().filter_map(warmest_week).sum::<i64>();
        totals[5] += digest(&stations);
    }
    println!("{totals:?}");
}
