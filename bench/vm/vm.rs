// Assembles a program for a stack machine with calls, and runs it to total the Collatz steps of 1 to n.
use std::collections::HashMap;

const SOURCE: &str = "
  push 0
  next: load 0 unless done load 1 load 0 call steps add store 1 load 0 push -1 add store 0 jump next
  done: load 1 return
  steps: push 0
  again: push 1 load 0 less unless end load 0 call follow store 0 load 1 push 1 add store 1 jump again
  end: load 1 return
  follow: load 0 push 2 rem unless even load 0 push 3 mul push 1 add return
  even: load 0 push 2 div return";

#[derive(Clone, Copy)]
enum Op {
    Push(i64), Load(usize), Store(usize), Add, Mul, Div, Rem, Less, Jump(usize), Unless(usize), Call(usize), Return,
}

fn assemble(source: &str) -> Option<Vec<Op>> {
    let mut labels = HashMap::new();
    let mut lines = Vec::new();
    let mut words = source.split_whitespace();
    while let Some(word) = words.next() {
        if let Some(label) = word.strip_suffix(':') {
            labels.insert(label, lines.len());
        } else if matches!(word, "push" | "load" | "store" | "jump" | "unless" | "call") {
            lines.push((word, words.next()?));
        } else {
            lines.push((word, ""));
        }
    }
    let encode = |(name, operand): (&str, &str)| {
        Some(match name {
            "push" => Op::Push(operand.parse().ok()?),
            "load" => Op::Load(operand.parse().ok()?),
            "store" => Op::Store(operand.parse().ok()?),
            "add" => Op::Add,
            "mul" => Op::Mul,
            "div" => Op::Div,
            "rem" => Op::Rem,
            "less" => Op::Less,
            "jump" => Op::Jump(*labels.get(operand)?),
            "unless" => Op::Unless(*labels.get(operand)?),
            "call" => Op::Call(*labels.get(operand)?),
            "return" => Op::Return,
            _ => return None,
        })
    };
    lines.into_iter().map(encode).collect()
}

fn binary(stack: &mut Vec<i64>, operation: impl Fn(i64, i64) -> i64) -> Option<()> {
    let (right, left) = (stack.pop()?, stack.pop()?);
    stack.push(operation(left, right));
    Some(())
}

/// Gives the result and the number of instructions run. A function's one argument is its local 0.
fn run(code: &[Op], argument: i64) -> Option<(i64, i64)> {
    let (mut stack, mut frames) = (vec![argument], Vec::new());
    let (mut pc, mut base, mut executed) = (0, 0, 0);
    loop {
        let op = code[pc];
        pc += 1;
        executed += 1;
        match op {
            Op::Push(value) => stack.push(value),
            Op::Load(local) => stack.push(stack[base + local]),
            Op::Store(local) => stack[base + local] = stack.pop()?,
            Op::Add => binary(&mut stack, |a, b| a + b)?,
            Op::Mul => binary(&mut stack, |a, b| a * b)?,
            Op::Div => binary(&mut stack, |a, b| a / b)?,
            Op::Rem => binary(&mut stack, |a, b| a % b)?,
            Op::Less => binary(&mut stack, |a, b| (a < b) as i64)?,
            Op::Jump(target) => pc = target,
            Op::Unless(target) => pc = if stack.pop()? == 0 { target } else { pc },
            Op::Call(target) => {
                frames.push((pc, base));
                (pc, base) = (target, stack.len() - 1);
            }
            Op::Return => {
                let result = stack.pop()?;
                let Some(caller) = frames.pop() else { return Some((result, executed)) };
                stack.truncate(base);
                stack.push(result);
                (pc, base) = caller;
            }
        }
    }
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let code = assemble(SOURCE).expect("bad program");
    let (result, executed) = run(&code, n).expect("empty stack");
    println!("{result} {executed}");
}
