// Reads a log of `endpoint bytes milliseconds` from stdin, and reports percentiles for each endpoint.
use std::collections::HashMap;
use std::io::Write;

#[derive(Default)]
struct Endpoint { bytes: i64, times: Vec<f64> }

fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted[(sorted.len() - 1) * percent / 100]
}

fn main() {
    let log = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut endpoints: HashMap<&str, Endpoint> = HashMap::new();
    for line in log.lines() {
        let mut fields = line.split(' ');
        let endpoint = endpoints.entry(fields.next().unwrap()).or_default();
        endpoint.bytes += fields.next().unwrap().parse::<i64>().unwrap();
        endpoint.times.push(fields.next().unwrap().parse().unwrap());
    }
    let mut rows: Vec<_> = endpoints.into_iter().collect();
    rows.sort_by(|a, b| b.1.bytes.cmp(&a.1.bytes).then_with(|| a.0.cmp(b.0)));
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for (name, Endpoint { bytes, mut times }) in rows {
        times.sort_by(f64::total_cmp);
        let slow = times.iter().filter(|&&time| time > 900.0).count();
        let (median, tail) = (percentile(&times, 50), percentile(&times, 99));
        writeln!(out, "{name:<8}{bytes:>12}{slow:>6}{median:>9.2}{tail:>9.2}").unwrap();
    }
}
