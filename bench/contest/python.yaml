# The fields are described in javascript.yaml.
- name: leap
  ask: Make leap follow the Gregorian calendar
  parameters: year
  base: return year % 4 == 0
  right: return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
  wrong: return year % 4 == 0 and year % 100 != 0
  shown: ["2024 => True", "1900 => False"]
  usual: 2023 => False
  edge: 2000 => True
  hidden: ["2400 => True", "2100 => False"]
- name: words
  ask: Add words, which counts the words of a text
  parameters: text
  right: return len(text.split())
  wrong: return len(text.split(" "))
  shown: ['"a b" => 2', '"one" => 1']
  usual: '"a b c" => 3'
  edge: '"" => 0'
  hidden: ['"a  b" => 2', '"w x y z" => 4']
- name: stem
  ask: Make stem take a final .txt off a name
  parameters: name
  base: return name
  right: return name.removesuffix(".txt")
  wrong: return name.rstrip(".txt")
  shown: ['"a" => "a"', '"notes.txt" => "notes"']
  usual: '"b.txt" => "b"'
  edge: '"text.txt" => "text"'
  hidden: ['"box.txt" => "box"', '"plan.txt" => "plan"']
- name: chunks
  ask: Add chunks, which cuts a list into pieces of a size, the last perhaps shorter
  parameters: items, size
  right: return [items[at:at + size] for at in range(0, len(items), size)]
  wrong: return [items[at * size:(at + 1) * size] for at in range(len(items) // size)]
  shown: ["[1, 2], 1 => [[1], [2]]", "[1, 2, 3, 4], 2 => [[1, 2], [3, 4]]"]
  usual: "[5, 6], 2 => [[5, 6]]"
  edge: "[1, 2, 3], 2 => [[1, 2], [3]]"
  hidden: ["[9], 4 => [[9]]", "[7, 8, 9], 3 => [[7, 8, 9]]"]
- name: nearest
  ask: Make nearest round a positive number, with halves going up
  parameters: value
  base: return int(value)
  right: return int(value + 0.5)
  wrong: return round(value)
  shown: ["1.2 => 1", "1.5 => 2"]
  usual: 3.7 => 4
  edge: 2.5 => 3
  hidden: ["4.5 => 5", "6.1 => 6"]
- name: setting
  ask: Fix setting, which should give all that follows the first equals sign
  parameters: line
  base: return line[2:]
  right: return line.partition("=")[2]
  wrong: return line.split("=")[1]
  shown: ['"a=1" => "1"', '"name=x" => "x"']
  usual: '"key=value" => "value"'
  edge: '"q=a=b" => "a=b"'
  hidden: ['"token=abc==" => "abc=="', '"size=9" => "9"']
- name: anagram
  ask: Add anagram, which says whether two words have the same letters as often
  parameters: one, other
  right: return sorted(one) == sorted(other)
  wrong: return set(one) == set(other)
  shown: ['"ab", "ba" => True', '"ab", "ac" => False']
  usual: '"cat", "act" => True'
  edge: '"aab", "abb" => False'
  hidden: ['"noon", "no" => False', '"dog", "god" => True']
- name: newer
  ask: Fix newer, which says whether the first dotted version is the later one
  parameters: one, other
  base: return one != other
  right: return [*map(int, one.split("."))] > [*map(int, other.split("."))]
  wrong: return one > other
  shown: ['"1.2", "1.1" => True', '"1.1", "1.2" => False']
  usual: '"2.0", "1.9" => True'
  edge: '"1.10", "1.9" => True'
  hidden: ['"9.0", "10.0" => False', '"3.1", "3.0" => True']
- name: total
  ask: Fix total, which should add the numbers from first to last, both included
  parameters: first, last
  base: return sum(range(first, last))
  right: return sum(range(first, last + 1))
  wrong: return sum(range(last + 1))
  shown: ["0, 0 => 0", "1, 3 => 6"]
  usual: 1, 4 => 10
  edge: 3, 4 => 7
  hidden: ["5, 6 => 11", "1, 2 => 3"]
- name: sentence
  ask: Make sentence raise the first letter and leave the rest alone
  parameters: text
  base: return text
  right: return text[:1].upper() + text[1:]
  wrong: return text.capitalize()
  shown: ['"Hi" => "Hi"', '"hi there" => "Hi there"']
  usual: '"go" => "Go"'
  edge: '"see NASA" => "See NASA"'
  hidden: ['"ask Ada" => "Ask Ada"', '"yes" => "Yes"']
