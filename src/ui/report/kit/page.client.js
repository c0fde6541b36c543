// Runs in the reader's browser. Panels open without it, through :target. It adds focus, search, views and wires.
const all = (selector, root = document) => [...root.querySelectorAll(selector)]
const idIn = (end) => end.dataset.end ?? end.hash.slice(1)

function watchPanels() {
  let opener
  const sync = () => {
    const open = document.querySelector(':target') ?? document.querySelector('.panel.first')
    for (const link of all('[aria-current]')) link.removeAttribute('aria-current')
    if (open?.checkVisibility()) for (const link of all(`main a[href="#${open.id}"]`)) link.ariaCurrent = 'true'
    if (open?.id === 'closed') opener?.focus()
    for (const graph of all('.graph')) lightWires(graph)
  }
  addEventListener('click', ({target}) => {
    opener = target.closest('main a') ?? opener
  })
  addEventListener('keydown', ({key, target}) => {
    if (key === 'Escape' && !target.matches('input')) location.replace('#closed')
  })
  addEventListener('hashchange', sync)
  addEventListener('load', sync)
}

function watchSearch(box) {
  const rows = all('tbody tr', box.parentElement)
  box.addEventListener('input', () => {
    const words = box.value.toLowerCase().split(/\s+/)
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(' ')
      row.hidden = !words.every((word) => text.includes(word))
    }
    box.nextElementSibling.value = box.value && `${rows.filter((row) => !row.hidden).length} of ${rows.length}`
  })
}

function watchSwitcher(switcher) {
  const buttons = all('.choices button', switcher)
  const choose = (chosen) => {
    for (const button of buttons) button.ariaPressed = String(button === chosen)
    for (const view of all('[data-views]', switcher))
      view.hidden = !view.dataset.views.split(' ').includes(chosen.value)
  }
  for (const button of buttons) button.addEventListener('click', () => choose(button))
  if (buttons.length > 0) choose(buttons[0])
}

function watchGraph(graph) {
  new ResizeObserver(() => drawWires(graph)).observe(graph)
  graph.addEventListener('pointerover', ({target}) => lightWires(graph, target.closest('.card')))
  graph.addEventListener('focusin', ({target}) => lightWires(graph, target.closest('.card')))
  graph.addEventListener('pointerleave', () => lightWires(graph))
}

function drawWires(graph) {
  const svg = graph.firstElementChild
  const origin = graph.getBoundingClientRect()
  const boxOf = (card) => {
    const {x, y, width, height} = card.getBoundingClientRect()
    return new DOMRect(x - origin.x, y - origin.y, width, height)
  }
  const boxes = new Map(all('.card, [data-end]', graph).map((card) => [idIn(card), boxOf(card)]))
  const wires = graph.dataset.wires.split(',').map((wire) => wire.split(' '))
  const paths = wires.flatMap(([from, to, kind = '']) => {
    if (!boxes.has(from) || !boxes.has(to)) return []
    const route = kind === 'overlap' ? arc : graph.matches('.right') ? rightward : downward
    const path = document.createElementNS(svg.namespaceURI, 'path')
    path.setAttribute('d', route(boxes.get(from), boxes.get(to), [...boxes.values()]))
    path.setAttribute('class', kind)
    Object.assign(path.dataset, {from, to})
    return path
  })
  svg.replaceChildren(...paths)
  lightWires(graph)
}

function lightWires(graph, card) {
  const lit = card ?? graph.querySelector('.card[aria-current]')
  for (const path of all('path', graph))
    path.classList.toggle('lit', lit !== null && [path.dataset.from, path.dataset.to].includes(idIn(lit)))
}

const middle = ({x, width}) => x + width / 2

function rightward(from, to) {
  const [y1, y2, x] = [from.y + from.height / 2, to.y + to.height / 2, (from.right + to.left) / 2]
  return `M${from.right} ${y1}C${x} ${y1} ${x} ${y2} ${to.left - 4} ${y2}m-5 -4l5 4l-5 4`
}

/** A wire that passes other rows keeps to a lane between their cards, so that it never seems to end at one. */
function downward(from, to, boxes) {
  const bend = (x1, y1, x2, y2) => `C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`
  const [x1, x2, end] = [middle(from), middle(to), to.top - 9]
  const between = boxes.filter(({top, bottom}) => top >= from.bottom && bottom <= to.top)
  const tip = 'v6m-4 -5l4 5l4 -5'
  if (between.length === 0) return `M${x1} ${from.bottom}${bend(x1, from.bottom, x2, end)}${tip}`
  const detour = (x) => Math.abs(x - x1) + Math.abs(x - x2)
  const [lane] = [x1, x2, ...between.flatMap(({left, right}) => [left - 7, right + 7])]
    .filter((x) => between.every(({left, right}) => x < left - 3 || x > right + 3))
    .sort((a, b) => detour(a) - detour(b))
  const [top, bottom] = [Math.min(...between.map((box) => box.top)), Math.max(...between.map((box) => box.bottom))]
  return `M${x1} ${from.bottom}${bend(x1, from.bottom, lane, top)}V${bottom}${bend(lane, bottom, x2, end)}${tip}`
}

function arc(one, other) {
  const [a, b] = one.x < other.x ? [one, other] : [other, one]
  const [x1, x2, top] = [a.right - 24, b.left + 24, Math.min(a.top, b.top) - 22]
  return `M${x1} ${a.top}C${x1} ${top} ${x2} ${top} ${x2} ${b.top}`
}

watchPanels()
all('.listing > input').forEach(watchSearch)
all('.switcher').forEach(watchSwitcher)
all('.graph').forEach(watchGraph)
