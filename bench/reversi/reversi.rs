// Plays n games of Reversi from random openings, by an alpha-beta search that makes a new board for each move.
const STEPS: [isize; 8] = [-11, -10, -9, -1, 1, 9, 10, 11];
const WEIGHTS: [i64; 10] = [0, 5, -1, 2, 1, 1, 2, -1, 5, 0];
const INFINITE: i64 = 10000;

#[derive(Clone, Copy, PartialEq)]
enum Square { Empty, Black, White }

/// The squares are 10 by 10, with a border that stays empty.
struct Board { squares: [Square; 100], mover: Square, waiter: Square }

impl Board {
    fn new() -> Board {
        let mut squares = [Square::Empty; 100];
        (squares[45], squares[54]) = (Square::Black, Square::Black);
        (squares[44], squares[55]) = (Square::White, Square::White);
        Board { squares, mover: Square::Black, waiter: Square::White }
    }

    fn captured(&self, at: usize, step: isize) -> isize {
        let mut count = 0;
        while self.squares[at.wrapping_add_signed((count + 1) * step)] == self.waiter {
            count += 1;
        }
        let closed = self.squares[at.wrapping_add_signed((count + 1) * step)] == self.mover;
        if closed { count } else { 0 }
    }

    fn moves(&self) -> Vec<usize> {
        (11..89)
            .filter(|&at| {
                matches!(at % 10, 1..=8)
                    && self.squares[at] == Square::Empty
                    && STEPS.iter().any(|&step| self.captured(at, step) > 0)
            })
            .collect()
    }

    fn play(&self, at: usize) -> Board {
        let mut squares = self.squares;
        squares[at] = self.mover;
        for step in STEPS {
            for i in 1..=self.captured(at, step) {
                squares[at.wrapping_add_signed(i * step)] = self.mover;
            }
        }
        Board { squares, mover: self.waiter, waiter: self.mover }
    }

    fn score(&self) -> i64 {
        let weight = |at: usize| WEIGHTS[at / 10] * WEIGHTS[at % 10];
        let held = |side: Square| (11..89).filter(move |&at| self.squares[at] == side);
        held(self.mover).map(weight).sum::<i64>() - held(self.waiter).map(weight).sum::<i64>()
    }
}

fn search(board: &Board, depth: u32, mut alpha: i64, beta: i64) -> (i64, Option<usize>) {
    let moves = if depth > 0 { board.moves() } else { Vec::new() };
    if moves.is_empty() {
        return (board.score(), None);
    }
    let mut best = None;
    for at in moves {
        let score = -search(&board.play(at), depth - 1, -beta, -alpha).0;
        if score > alpha {
            (alpha, best) = (score, Some(at));
        }
        if alpha >= beta {
            break;
        }
    }
    (alpha, best)
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let (mut state, mut played, mut black) = (42, 0, 0);
    for _ in 0..n {
        let mut board = Board::new();
        for _ in 0..6 {
            let moves = board.moves();
            state = state * 48271 % 2147483647;
            board = board.play(moves[state % moves.len()]);
        }
        // There is no passing: the game ends when the mover has no move.
        while let (_, Some(at)) = search(&board, 3, -INFINITE, INFINITE) {
            board = board.play(at);
            played += 1;
        }
        black += board.squares.iter().filter(|&&square| square == Square::Black).count();
    }
    println!("{played} {black}");
}
