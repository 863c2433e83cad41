// Encodes n random attachments as lines of base64, decodes them again, and takes the CRC-32 of each.
const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

struct Random { state: usize }

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn encode(data: &[u8]) -> String {
    let mut text = String::new();
    for line in data.chunks(57) {
        for group in line.chunks(3) {
            let mut bits = 0;
            for (i, &byte) in group.iter().enumerate() {
                bits |= (byte as usize) << (16 - 8 * i);
            }
            for i in 0..4 {
                let digit = ALPHABET[(bits >> (18 - 6 * i)) & 63];
                text.push(if i <= group.len() { digit as char } else { '=' });
            }
        }
        text.push('\n');
    }
    text
}

fn decode(text: &str, values: &[Option<u8>; 256]) -> Result<Vec<u8>, String> {
    let mut data = Vec::new();
    let (mut bits, mut count) = (0u32, 0);
    for byte in text.bytes() {
        match values[byte as usize] {
            Some(value) => {
                bits = bits << 6 | value as u32;
                count += 6;
                if count >= 8 {
                    count -= 8;
                    data.push((bits >> count) as u8);
                }
            }
            None if byte == b'\n' || byte == b'=' => {}
            None => return Err(format!("bad byte {byte}")),
        }
    }
    Ok(data)
}

fn crc_entry(byte: u32) -> u32 {
    (0..8).fold(byte, |crc, _| if crc & 1 == 1 { 0xedb88320 ^ (crc >> 1) } else { crc >> 1 })
}

fn crc32(data: &[u8], table: &[u32; 256]) -> u32 {
    !data.iter().fold(u32::MAX, |crc, &byte| table[(crc as u8 ^ byte) as usize] ^ (crc >> 8))
}

fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let table = std::array::from_fn(|byte| crc_entry(byte as u32));
    let mut values = [None; 256];
    for (value, &digit) in ALPHABET.iter().enumerate() {
        values[digit as usize] = Some(value as u8);
    }
    let mut random = Random { state: 42 };
    let (mut length, mut intact, mut checksum) = (0, 0, 0);
    for _ in 0..n {
        let data: Vec<u8> = (0..1000 + random.below(8000)).map(|_| random.below(256) as u8).collect();
        let text = encode(&data);
        let decoded = decode(&text, &values).unwrap();
        length += text.len();
        intact += (decoded == data) as usize;
        checksum ^= crc32(&decoded, &table);
    }
    println!("{length} {intact} {checksum:08x}");
}
