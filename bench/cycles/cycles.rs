// Finds the import cycles in n projects of 2,000 modules by Tarjan's algorithm, and the longest build of each.
const MODULES: usize = 2000;

struct Module { cost: usize, imports: Vec<usize> }

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

struct Search { order: Vec<Option<usize>>, open: Vec<bool>, stack: Vec<usize>, visited: usize, groups: Vec<Vec<usize>> }

impl Search {
    /// Gives the earliest open module that this one reaches.
    fn visit(&mut self, modules: &[Module], id: usize) -> usize {
        let (order, base) = (self.visited, self.stack.len());
        self.visited += 1;
        self.order[id] = Some(order);
        self.open[id] = true;
        self.stack.push(id);
        let mut low = order;
        for &import in &modules[id].imports {
            match self.order[import] {
                None => low = low.min(self.visit(modules, import)),
                Some(earlier) if self.open[import] => low = low.min(earlier),
                Some(_) => {}
            }
        }
        if low == order {
            let group = self.stack.split_off(base);
            for &member in &group {
                self.open[member] = false;
            }
            self.groups.push(group);
        }
        low
    }
}

/// Each group comes after those that it imports.
fn build_order(modules: &[Module]) -> Vec<Vec<usize>> {
    let count = modules.len();
    let mut search =
        Search { order: vec![None; count], open: vec![false; count], stack: vec![], visited: 0, groups: vec![] };
    for id in 0..count {
        if search.order[id].is_none() {
            search.visit(modules, id);
        }
    }
    search.groups
}

fn longest_build(modules: &[Module], groups: &[Vec<usize>]) -> usize {
    let mut finish = vec![0; modules.len()];
    for group in groups {
        let (mut start, mut cost) = (0, 0);
        for &member in group {
            cost += modules[member].cost;
            for &import in &modules[member].imports {
                start = start.max(finish[import]);
            }
        }
        for &member in group {
            finish[member] = start + cost;
        }
    }
    finish.into_iter().max().unwrap()
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let (mut cycles, mut time) = (0, 0);
    for _ in 0..n {
        let mut modules = Vec::new();
        for id in 0..MODULES {
            let mut imports = Vec::new();
            for _ in 0..random.below(6) {
                imports.push((id + random.below(40)).saturating_sub(8).min(MODULES - 1));
            }
            let cost = 1 + random.below(100);
            modules.push(Module { cost, imports });
        }
        let groups = build_order(&modules);
        cycles += groups.iter().filter(|group| group.len() > 1).count();
        time += longest_build(&modules, &groups);
    }
    println!("{cycles} {time}");
}
