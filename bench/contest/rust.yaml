# The fields are described in javascript.yaml.
- name: midpoint
  ask: Fix midpoint, which should lie halfway from low to high
  parameters: "low: u8, high: u8"
  returns: u8
  base: high / 2 + low * 0
  right: low + (high - low) / 2
  wrong: low / 2 + high / 2
  shown: ["0, 8 => 4", "2, 6 => 4"]
  usual: 10, 20 => 15
  edge: 1, 3 => 2
  hidden: ["201, 255 => 228", "4, 8 => 6"]
- name: letters
  ask: Add letters, which counts the characters of a text
  parameters: "text: &str"
  returns: usize
  right: text.chars().count()
  wrong: text.len()
  shown: ['"abc" => 3', '"" => 0']
  usual: '"hello" => 5'
  edge: '"é" => 1'
  hidden: ['"naïve" => 5', '"xy" => 2']
- name: odd
  ask: Fix odd, which only knows of one
  parameters: "n: i32"
  returns: bool
  base: n == 1
  right: n % 2 != 0
  wrong: n % 2 == 1
  shown: ["2 => false", "3 => true"]
  usual: 7 => true
  edge: -1 => true
  hidden: ["-5 => true", "9 => true"]
- name: power_of_two
  ask: Add power_of_two
  parameters: "n: u32"
  returns: bool
  right: n.count_ones() == 1
  wrong: n & n.wrapping_sub(1) == 0
  shown: ["8 => true", "6 => false"]
  usual: 64 => true
  edge: 0 => false
  hidden: ["0u32 => false", "16 => true"]
- name: ascending
  ask: Fix ascending, which should say that no item is below the one before it
  parameters: "items: &[i32]"
  returns: bool
  base: items.first() <= items.last()
  right: items.windows(2).all(|pair| pair[0] <= pair[1])
  wrong: items.windows(2).all(|pair| pair[0] < pair[1])
  shown: ["&[1, 2] => true", "&[1, 3, 2] => false"]
  usual: "&[4, 5, 6] => true"
  edge: "&[1, 1] => true"
  hidden: ["&[2, 3, 3] => true", "&[0, 9] => true"]
- name: distance
  ask: Fix distance, which is 0 when the second number is the larger
  parameters: "a: u32, b: u32"
  returns: u32
  base: a.saturating_sub(b)
  right: a.abs_diff(b)
  wrong: a ^ b
  shown: ["7, 2 => 5", "1, 3 => 2"]
  usual: 4, 6 => 2
  edge: 3, 4 => 1
  hidden: ["8, 7 => 1", "0, 9 => 9"]
- name: digits
  ask: Add digits, which counts the decimal digits of a number
  parameters: "n: u32"
  returns: usize
  right: n.to_string().len()
  wrong: (n as f64).log10().ceil() as usize
  shown: ["7 => 1", "42 => 2"]
  usual: 512 => 3
  edge: 100 => 3
  hidden: ["10 => 2", "9999 => 4"]
- name: overlaps
  ask: Fix overlaps, for the half-open ranges from a to b and from c to d
  parameters: "a: i32, b: i32, c: i32, d: i32"
  returns: bool
  base: a <= c && d <= b
  right: a < d && c < b
  wrong: a <= d && c <= b
  shown: ["0, 2, 5, 9 => false", "0, 5, 3, 9 => true"]
  usual: 1, 4, 2, 3 => true
  edge: 0, 2, 2, 4 => false
  hidden: ["5, 7, 3, 5 => false", "2, 8, 1, 3 => true"]
- name: file_name
  ask: Make file_name give what follows the last slash
  parameters: "path: &str"
  returns: "&str"
  base: path
  right: path.rsplit('/').next().unwrap_or(path)
  wrong: path.split_once('/').map_or(path, |(_, rest)| rest)
  shown: ['"a" => "a"', '"a/b" => "b"']
  usual: '"x/y" => "y"'
  edge: '"a/b/c" => "c"'
  hidden: ['"/usr/bin" => "bin"', '"m/n" => "n"']
- name: percent
  ask: Fix percent, which is 0 for any part below the whole; round down
  parameters: "part: u32, whole: u32"
  returns: u32
  base: part / whole * 100
  right: part * 100 / whole
  wrong: part * (100 / whole)
  shown: ["4, 4 => 100", "1, 4 => 25"]
  usual: 1, 2 => 50
  edge: 2, 7 => 28
  hidden: ["150, 300 => 50", "3, 5 => 60"]
