// Splits 100 made-up source files of n lines each into tokens, and totals the tokens of each kind.
const PIECES: &str = r#"let |if |while |return |count |next_item |x1 |buffer.length |0 |42 |65535 |"hello, world" |
"a \"quoted\" word" |(|) |{ |} |+ |= |== |<= |/ |; |// note "#;

enum Token<'a> { Keyword(&'a str), Name(&'a str), Number(usize), Text(String), Symbol(&'a str) }

struct Lexer<'a> { source: &'a str, at: usize }

impl<'a> Lexer<'a> {
    fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&test) {
            self.at += 1;
        }
    }

    fn text(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            let start = self.at;
            self.skip_while(|byte| byte != b'"' && byte != b'\\');
            text.push_str(&self.source[start..self.at]);
            let end = self.peek()?;
            self.at += 1;
            if end == b'"' {
                return Some(text);
            }
            text.push(self.peek()? as char);
            self.at += 1;
        }
    }

    fn token(&mut self) -> Option<Token<'a>> {
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace());
            let (start, first) = (self.at, self.peek()?);
            self.at += 1;
            return Some(match first {
                b'/' if self.peek() == Some(b'/') => {
                    self.skip_while(|byte| byte != b'\n');
                    continue;
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                    match &self.source[start..self.at] {
                        word @ ("let" | "if" | "else" | "while" | "return") => Token::Keyword(word),
                        word => Token::Name(word),
                    }
                }
                b'0'..=b'9' => {
                    self.skip_while(|byte| byte.is_ascii_digit());
                    Token::Number(self.source[start..self.at].parse().unwrap())
                }
                b'"' => Token::Text(self.text()?),
                b'=' | b'<' | b'>' | b'!' if self.peek() == Some(b'=') => {
                    self.at += 1;
                    Token::Symbol(&self.source[start..self.at])
                }
                _ => Token::Symbol(&self.source[start..self.at]),
            });
        }
    }
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let (mut state, mut totals) = (42, [0; 5]);
    for _ in 0..100 {
        let mut source = String::new();
        for _ in 0..n {
            for _ in 0..10 {
                state = state * 48271 % 2147483647;
                source.push_str(pieces[state % pieces.len()]);
            }
            source.push('\n');
        }
        let mut lexer = Lexer { source: &source, at: 0 };
        while let Some(token) = lexer.token() {
            match token {
                Token::Keyword(word) => totals[0] += word.len(),
                Token::Name(name) => totals[1] += name.len(),
                Token::Number(value) => totals[2] += value,
                Token::Text(text) => totals[3] += text.len(),
                Token::Symbol(symbol) => totals[4] += symbol.len(),
            }
        }
    }
    println!("{totals:?}");
}
