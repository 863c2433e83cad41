// Prints the tables that runtime/primitives/unicode.cpp describes. See list-unicode-tables.

fn print_table(element: &str, name: &str, rows: Vec<String>) {
    println!("\nconstexpr {element} k{name}[] = {{\n{}}};", rows.join(", "));
}

fn print_class(name: &str, test: impl Fn(char) -> bool) {
    let has = |code| char::from_u32(code).is_some_and(&test);
    let edges = (1..=0x11_0000).filter(|&code| has(code) != has(code - 1));
    print_table("char32_t", name, edges.map(|code| format!("{code:#X}")).collect());
}

fn print_case(name: &str, convert: impl Fn(char) -> Vec<char>) {
    let mut runs: Vec<[i32; 4]> = Vec::new();
    let mut expansions = Vec::new();
    for character in '\0'..=char::MAX {
        let code = character as i32;
        let result: Vec<i32> = convert(character).iter().map(|&each| each as i32).collect();
        if result.len() > 1 {
            let codes: Vec<String> = result.iter().map(|each| format!("{each:#X}")).collect();
            expansions.push(format!("{{{code:#X},{{{}}}}}", codes.join(",")));
            continue;
        }
        let distance = result[0] - code;
        match runs.last_mut() {
            _ if distance == 0 => {}
            Some([first, last, step, shared])
                if *shared == distance
                    && (code - *last == *step || (first == last && code - *last == 2)) =>
            {
                (*step, *last) = (code - *last, code);
            }
            _ => runs.push([code, code, 1, distance]),
        }
    }
    let row = |[first, last, step, distance]: [i32; 4]| {
        format!("{{{first:#X},{last:#X},{step},{distance}}}")
    };
    print_table("CaseRun", &format!("{name}Runs"), runs.into_iter().map(row).collect());
    print_table("CaseExpansion", &format!("{name}Expansions"), expansions);
}

// Rust does not publish `Cased` and `Case_Ignorable`, but the form of a sigma shows them.
fn makes_sigma_final(before: String) -> bool {
    (before + "Σ").to_lowercase().ends_with('ς')
}

fn main() {
    let (major, minor, _) = char::UNICODE_VERSION;
    println!("// Unicode {major}.{minor}. Written by scripts/list-unicode-tables.");
    print_class("Alphabetic", char::is_alphabetic);
    print_class("Numeric", char::is_numeric);
    print_class("Lowercase", char::is_lowercase);
    print_class("Uppercase", char::is_uppercase);
    print_class("Cased", |c| makes_sigma_final(c.to_string()));
    print_class("CaseIgnorable", |c| {
        makes_sigma_final(format!("A{c}")) && !makes_sigma_final(c.to_string())
    });
    print_case("Lower", |c| c.to_lowercase().collect());
    print_case("Upper", |c| c.to_uppercase().collect());
}
