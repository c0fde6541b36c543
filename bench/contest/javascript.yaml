# A case is "arguments => result". Builders see `shown`. Those who write tests think of `usual`, and the right one of
# `edge` too. `hidden` stays with the benchmark. Without `base`, the function does not exist yet.
- name: clamp
  ask: Make clamp keep a number between both bounds
  parameters: n, low, high
  base: return Math.min(n, high)
  right: return Math.min(Math.max(n, low), high)
  wrong: return Math.min(Math.max(n, 0), high)
  shown: ["12, 0, 9 => 9", "-3, 0, 9 => 0"]
  usual: 4, 0, 9 => 4
  edge: 1, 2, 9 => 2
  hidden: ["-3, -5, 5 => -3", "7, 1, 8 => 7"]
- name: median
  ask: Add median, for a list of odd length
  parameters: list
  right: return list.toSorted((a, b) => a - b)[list.length >> 1]
  wrong: return list.toSorted()[list.length >> 1]
  shown: ["[3, 1, 2] => 2", "[5] => 5"]
  usual: "[9, 4, 7] => 7"
  edge: "[10, 9, 2] => 9"
  hidden: ["[100, 20, 30] => 30", "[8, 6, 1] => 6"]
- name: slug
  ask: Make slug put one dash for each run of spaces
  parameters: text
  base: return text.toLowerCase()
  right: return text.toLowerCase().replace(/ +/g, '-')
  wrong: return text.toLowerCase().replace(/ +/, '-')
  shown: ['"Hi" => "hi"', '"Hi There" => "hi-there"']
  usual: '"A  B" => "a-b"'
  edge: '"a b c" => "a-b-c"'
  hidden: ['"One Two Three" => "one-two-three"', '"X y" => "x-y"']
- name: pages
  ask: Fix pages, which loses the last, partial page
  parameters: items, size
  base: return Math.floor(items / size)
  right: return Math.ceil(items / size)
  wrong: return Math.floor(items / size) + Math.sign(items)
  shown: ["0, 10 => 0", "11, 10 => 2"]
  usual: 25, 10 => 3
  edge: 20, 10 => 2
  hidden: ["6, 3 => 2", "7, 3 => 3"]
- name: extension
  ask: Add extension, which gives what follows the last dot of a file name
  parameters: file
  right: return file.slice(file.lastIndexOf('.') + 1)
  wrong: return file.split('.')[1]
  shown: ['"a.txt" => "txt"', '"b.js" => "js"']
  usual: '"c.md" => "md"'
  edge: '"a.tar.gz" => "gz"'
  hidden: ['"x.min.css" => "css"', '"y.png" => "png"']
- name: unique
  ask: Make unique keep only the first of equal items
  parameters: list
  base: return list
  right: return [...new Set(list)]
  wrong: return list.filter((item, at) => item !== list[at - 1])
  shown: ["[1, 2] => [1, 2]", "[1, 1, 2] => [1, 2]"]
  usual: "[3, 3] => [3]"
  edge: "[1, 2, 1] => [1, 2]"
  hidden: ["[4, 5, 4, 5] => [4, 5]", "[7, 7, 7] => [7]"]
- name: port
  ask: Make port fall back to 80 when none is given
  parameters: options
  base: return options.port
  right: return options.port ?? 80
  wrong: return options.port || 80
  shown: ["{port: 8080} => 8080", "{} => 80"]
  usual: "{port: 1} => 1"
  edge: "{port: 0} => 0"
  hidden: ['{port: 0, host: "a"} => 0', '{host: "a"} => 80']
- name: wrap
  ask: Add wrap, which brings any index into a ring of that size
  parameters: index, size
  right: return ((index % size) + size) % size
  wrong: return (index + size) % size
  shown: ["7, 5 => 2", "-1, 5 => 4"]
  usual: 3, 5 => 3
  edge: -7, 5 => 3
  hidden: ["-9, 4 => 3", "9, 4 => 1"]
- name: largest
  ask: Fix largest, which gives the last item
  parameters: list
  base: return list.at(-1)
  right: return Math.max(...list)
  wrong: return Math.max(0, ...list)
  shown: ["[1, 2] => 2", "[5, 3] => 5"]
  usual: "[2, 9, 4] => 9"
  edge: "[-2, -1] => -1"
  hidden: ["[-5, -8] => -5", "[6, 1] => 6"]
- name: tail
  ask: Fix tail, which should give the last n items
  parameters: list, n
  base: return list.slice(n)
  right: return list.slice(Math.max(0, list.length - n))
  wrong: return list.slice(-n)
  shown: ["[1, 2], 1 => [2]", "[1, 2, 3], 2 => [2, 3]"]
  usual: "[4, 5, 6], 1 => [6]"
  edge: "[1, 2], 0 => []"
  hidden: ["[7], 0 => []", "[7, 8], 5 => [7, 8]"]
