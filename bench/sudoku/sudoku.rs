// Makes n sudoku puzzles by rubbing out cells, and solves each by backtracking.
struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn fits(grid: &[Vec<usize>], row: usize, column: usize, digit: usize) -> bool {
    let (top, left) = (row - row % 3, column - column % 3);
    !grid[row].contains(&digit)
        && grid.iter().all(|line| line[column] != digit)
        && (top..top + 3).all(|r| (left..left + 3).all(|c| grid[r][c] != digit))
}

fn solve(grid: &mut [Vec<usize>], from: usize, guesses: &mut i64) -> bool {
    let Some(cell) = (from..81).find(|cell| grid[cell / 9][cell % 9] == 0) else {
        return true;
    };
    let (row, column) = (cell / 9, cell % 9);
    for digit in 1..=9 {
        if fits(grid, row, column, digit) {
            grid[row][column] = digit;
            *guesses += 1;
            if solve(grid, cell + 1, guesses) {
                return true;
            }
        }
    }
    grid[row][column] = 0;
    false
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let (mut guesses, mut corners) = (0, 0);
    for _ in 0..n {
        let shift = random.below(9);
        let mut grid: Vec<Vec<usize>> =
            (0..9).map(|r| (0..9).map(|c| (r * 3 + r / 3 + c + shift) % 9 + 1).collect()).collect();
        for _ in 0..70 {
            let cell = random.below(81);
            grid[cell / 9][cell % 9] = 0;
        }
        assert!(solve(&mut grid, 0, &mut guesses));
        corners += grid[0][0] * 10 + grid[8][8];
    }
    println!("{guesses} {corners}");
}
