"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { height, width, layout, kinds, plan, failure, costs = [] } = data;
const STATES = ["open", "holds", "broken"];
const CHUNK = 120; // moves of the list that are made at once

const tiles = data.start.slice();
let step = 0;
let timer = null;

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

// The board

function onBoard([row, column], text, className) {
  const element = add(byId("board"), "div", text, className);
  element.style.gridArea = `${row + 1} / ${column + 1}`;
  return element;
}

function inMargin([row, column], text, className) {
  const element = add(byId("stage"), "div", text, className);
  element.style.gridArea = `${row + 2} / ${column + 2}`;
  return element;
}

function drawLayout() {
  byId("borders").setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const [id, path] of Object.entries(layout.paths)) byId(id).setAttribute("d", path);
  for (const [place, total] of layout.corners) onBoard(place, total, "corner");
  for (const [row, clue] of layout.left) inMargin([row, -1], clue, "clue left");
  for (const [column, numbers] of layout.above) inMargin([-1, column], numbers.join("\n"), "clue above");
  for (const [place, below, beside] of layout.holes) {
    const hole = onBoard(place, "", below || beside ? "hole split" : "hole");
    add(hole, "span", below, "below");
    add(hole, "span", beside, "beside");
  }
}

const cells = layout.places.map((place) => onBoard(place));
const totals = data.lines.map(({ place }) => inMargin(place));

// Moves name their rows and columns, so those are numbered, unless clues stand there.
const numbers = [];
if (!data.isFill && !layout.left.length && !layout.above.length) {
  for (let row = 0; row < height; row++) numbers.push({ place: [row, -1], text: row + data.firstLine });
  for (let column = 0; column < width; column++) numbers.push({ place: [-1, column], text: column + data.firstLine });
  for (const number of numbers) number.element = inMargin(number.place);
}

function fitBoard() {
  const texts = [...data.start, ...kinds.flatMap(({ writes = [] }) => writes.map(([, , tile]) => tile))];
  const letters = texts.reduce((most, text) => Math.max(most, Math.min(20, text?.length ?? 0)), 2);
  const stretch = Math.max(1, letters * 0.27 + 0.2);
  document.querySelector("main").classList.toggle("wide", width * stretch > 14);
  const clues = layout.left.reduce((most, [, clue]) => Math.max(most, clue.length), 0);
  const margins = (totals.length ? 1.2 : 0) + (numbers.length ? 0.7 : 0) + clues * 0.25;
  const room = (byId("stage").parentElement.clientWidth - 4) / (width * stretch + margins);
  const share = matchMedia("(max-width: 46rem)").matches ? 0.38 : 0.62; // of the window's height
  const cell = Math.floor(Math.max(22, Math.min(72, room, (share * innerHeight) / height)));
  const sizes = { cell, across: Math.floor(cell * stretch), letter: cell * 0.4 };
  const { style } = byId("stage");
  for (const [name, size] of Object.entries(sizes)) style.setProperty(`--${name}`, `${size}px`);
  style.setProperty("--height", height);
  document.body.style.setProperty("--width", width);
  // The board stays in view, if that leaves room for the rest.
  const isBeside = byId("view").offsetWidth < document.querySelector("main").offsetWidth;
  byId("view").classList.toggle("pinned", byId("view").offsetHeight < (isBeside ? 1 : 0.75) * innerHeight);
}

// A tile has the hue of the row that it belongs in, so that order shows at a glance.
const hues = new Map();
const kindsOfTile = [...new Set(data.target ?? [])].filter((tile) => tile !== null);
if (2 * kindsOfTile.length <= tiles.length) {
  const named = { R: 5, O: 30, Y: 55, G: 130, B: 215, P: 285, W: null }; // white has no hue
  const areColours = kindsOfTile.every((tile) => Object.hasOwn(named, tile));
  kindsOfTile.forEach((tile, at) => hues.set(tile, areColours ? named[tile] : (360 * at) / kindsOfTile.length));
} else {
  data.target.forEach((tile, cell) => hues.set(tile, (300 * layout.places[cell][0]) / height));
}

function textOf(cell) {
  const tile = tiles[cell];
  if (!layout.isShaded || ![null, "0", "1"].includes(tile)) return tile ?? "";
  return layout.printed[cell] ?? (tile === "0" ? layout.unshaded : "");
}

function colour(element, tile) {
  const hue = hues.get(tile) ?? null;
  element.style.background = hue === null ? "" : `hsl(${hue} 70% var(--light))`;
}

function drawTarget() {
  data.target.forEach((tile, cell) => {
    const element = add(byId("target"), "div", tile ?? "?");
    element.style.gridArea = layout.places[cell].map((at) => at + 1).join(" / ");
    colour(element, tile);
  });
}

const cellsOf = (kind) => kind.writes?.map(([cell]) => cell) ?? kind.cycles.flat();
const hasFailed = () => failure !== null && step === plan.length;
let pointed = [];

function totalOf({ total, cells, isSum }) {
  if (total !== null) return total;
  if (!cells.every((cell) => /^-?\d+$/.test(tiles[cell]))) return "·";
  return cells.map((cell) => BigInt(tiles[cell])).reduce((a, b) => (isSum ? a + b : a * b));
}

function drawBoard() {
  const last = kinds[plan[step - 1]];
  const isMarked = last && !hasFailed() && !(data.isFill && step === plan.length);
  const marks = {
    moved: new Set(isMarked ? cellsOf(last) : []),
    wrong: new Set(hasFailed() ? failure.cells : []),
    pointed: new Set(pointed.length ? pointed : last?.because),
  };
  cells.forEach((element, cell) => {
    const tile = tiles[cell];
    element.textContent = textOf(cell);
    element.title = tile ?? "";
    element.className = "tile";
    element.classList.toggle("given", data.isFill && tile !== null && tile === data.start[cell]);
    element.classList.toggle("dark", layout.isShaded && tile === "1");
    for (const [mark, marked] of Object.entries(marks)) element.classList.toggle(mark, marked.has(cell));
    colour(element, tile);
  });
  for (const { place, text, element } of numbers) {
    const isShifted = `${place}` === `${last?.shift?.place}`;
    element.textContent = isShifted ? last.shift.arrow : text;
    element.className = isShifted ? "number arrow" : "number";
  }
  data.lines.forEach((line, at) => {
    const isFull = line.cells.every((cell) => tiles[cell] !== null);
    totals[at].textContent = isFull ? totalOf(line) : "·";
    totals[at].className = `total ${stateOfAll(line.conditions)}`;
  });
}

function slide({ cycles, step: amount = 0 }, direction) {
  if (!amount || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const turn = amount * direction;
  const place = (cell) => [layout.places[cell][1], layout.places[cell][0]];
  const way = (from, to) => place(from).map((at, axis) => at - place(to)[axis]);
  for (const cycle of cycles.filter(({ length }) => length > 1)) {
    const stride = way(cycle[0], cycle[1]);
    const isStraight = cycle.slice(1).every((cell, at) => `${way(cycle[at], cell)}` === `${stride}`);
    const isLine = cycle.length > 2 && isStraight;
    cycle.forEach((cell, at) => {
      // The tile that a shift wraps round comes in over the edge, with the others.
      const from = cycle[modulo(at - turn, cycle.length)];
      const [x, y] = isLine ? stride.map((unit) => unit * turn) : way(from, cell);
      const transform = [`translate(calc(${x} * var(--across)), calc(${y} * var(--cell)))`, "none"];
      cells[cell].animate({ transform }, { duration: Math.min(260, pause()), easing: "ease-out" });
    });
  }
}

// The rules

function stateOf(condition) {
  return STATES[data.histories[condition].findLast(([since]) => since <= step)[1]];
}

function stateOfAll(conditions) {
  const states = new Set(conditions.map(stateOf));
  return states.has("broken") ? "broken" : states.has("open") ? "open" : "holds";
}

// A mouse points by hovering, and a finger or the keyboard by giving the focus.
function pointAt(element, cellsNow) {
  const point = (marked) => (event) => {
    event.stopPropagation(); // a condition stands within its rule
    pointed = marked();
    drawBoard();
  };
  element.tabIndex = 0;
  for (const type of ["mouseover", "focusin"]) element.addEventListener(type, point(cellsNow));
  for (const type of ["mouseout", "focusout"]) element.addEventListener(type, point(() => []));
}

// Each of these makes its elements, and returns the function that brings them up to date.
function ruleView({ text, isAlways, conditions, cells: ruled, named }) {
  const item = add(byId("rules"), "li");
  add(item, "code", text);
  const count = add(item, "span", "", "faint");
  const list = add(item, "ul");
  const parts = named.map((part) => add(list, "li", part.text));
  pointAt(item, () => ruled);
  parts.forEach((element, at) => pointAt(element, () => named[at].cells));
  return () => {
    const holding = conditions.filter((condition) => stateOf(condition) === "holds").length;
    const isExempt = isAlways && step === 0 && holding < conditions.length;
    item.className = isExempt ? "open" : stateOfAll(conditions);
    const alone = { open: "not yet decided", holds: "holds", broken: "broken" }[item.className];
    const state = conditions.length > 1 ? `${holding} of ${conditions.length} hold` : alone;
    count.textContent = isExempt ? "not asked of the start" : isAlways ? `${state}; asked after every move` : state;
    parts.forEach((element, at) => (element.className = isExempt ? "open" : stateOf(conditions[at])));
  };
}

function targetView() {
  const item = add(byId("rules"), "li", "The board matches the target");
  const count = add(item, "span", "", "faint");
  const wanted = data.target.filter((tile) => tile !== null).length;
  const astray = () => [...tiles.keys()].filter((cell) => ![null, tiles[cell]].includes(data.target[cell]));
  const named = () => [...tiles.keys()].filter((cell) => data.target[cell] !== null);
  pointAt(item, () => (astray().length ? astray() : named()));
  return () => {
    const placed = wanted - astray().length;
    item.className = placed === wanted ? "holds" : "broken";
    count.textContent = `${placed} of ${wanted} in place`;
  };
}

// An answer may fail though every written rule holds, as when it changes a given.
function failureView() {
  const item = add(byId("rules"), "li", failure.reason, "broken");
  pointAt(item, () => failure.cells);
  return () => (item.hidden = !hasFailed());
}

const views = [...(failure ? [failureView()] : []), ...(data.target ? [targetView()] : []), ...data.rules.map(ruleView)];

// The list of moves. A plan may have millions, so a chunk is made only as it comes into view.

const listed = data.listsMoves ? plan.length + (failure?.nextMove ? 1 : 0) : 0;
const chunks = Array.from({ length: Math.ceil(listed / CHUNK) }, () => add(byId("plan"), "div"));

function fillChunk(chunk) {
  if (chunk.children.length) return;
  const first = CHUNK * chunks.indexOf(chunk);
  for (let at = first; at < Math.min(listed, first + CHUNK); at++) {
    const kind = kinds[plan[at]];
    const isBad = !kind || (failure?.isLastMove && at + 1 === plan.length);
    const button = add(chunk, "button", kind?.name ?? failure.nextMove, isBad ? "bad" : "");
    Object.assign(button.dataset, { number: at + 1, arrow: kind?.shift?.arrow ?? "" });
    button.onclick = () => jump(at + 1);
  }
}

function buttonOf(number) {
  const chunk = chunks[Math.floor((number - 1) / CHUNK)];
  fillChunk(chunk);
  return chunk.children[(number - 1) % CHUNK];
}

function watchPlan() {
  const longest = kinds.reduce((most, { name }) => Math.max(most, name.length), failure?.nextMove.length ?? 0);
  byId("plan").style.setProperty("--move", `min(100%, ${longest + `${listed}`.length + 4}ch)`);
  const fill = (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && fillChunk(target));
  const observer = new IntersectionObserver(fill, { root: byId("plan"), rootMargin: "200px" });
  chunks.forEach((chunk) => observer.observe(chunk));
}

function drawPlan() {
  if (!listed) return;
  const list = byId("plan");
  list.querySelector(".current")?.classList.remove("current");
  if (step > 0) buttonOf(step).classList.add("current");
  const shown = buttonOf(hasFailed() ? listed : Math.max(1, step));
  const top = shown.offsetTop - list.scrollTop;
  if (top < 0 || top + shown.offsetHeight > list.clientHeight) list.scrollTop = shown.offsetTop - list.clientHeight / 3;
}

// The player

const modulo = (a, b) => ((a % b) + b) % b;
const pause = () => Number(byId("speed").value) || Math.max(100, Math.min(700, 30000 / plan.length));
const movesAtOnce = () => (byId("speed").value === "16" ? Math.ceil(plan.length / 2000) : 1);

function apply(kind, direction) {
  if (kind.writes) {
    for (const [cell, before, after] of kind.writes) tiles[cell] = direction > 0 ? after : before;
    return;
  }
  for (const cycle of kind.cycles) {
    const before = cycle.map((cell) => tiles[cell]);
    cycle.forEach((cell, at) => (tiles[cell] = before[modulo(at - kind.step * direction, cycle.length)]));
  }
}

function lastMove() {
  if (step === 0) return "the start";
  const { name, shift } = kinds[plan[step - 1]];
  const move = shift ? `${name}, ${shift.words}` : name;
  return costs.length ? `${move} (${costs[step - 1]})` : move;
}

function go(wanted) {
  const from = step;
  const to = Math.max(0, Math.min(plan.length, wanted));
  while (step < to) apply(kinds[plan[step++]], 1);
  while (step > to) apply(kinds[plan[--step]], -1);
  drawBoard();
  if (Math.abs(to - from) === 1) slide(kinds[plan[Math.min(from, to)]], to - from);
  views.forEach((update) => update());
  drawPlan();
  byId("slider").value = step;
  byId("caption").textContent = `Step ${step} of ${plan.length}: ${lastMove()}`;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", step === plan.length);
  if (step === plan.length) stop();
}

function stop() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function jump(wanted) {
  stop();
  go(wanted);
}

function playOrPause() {
  if (timer !== null) return stop();
  if (step === plan.length) go(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => go(step + movesAtOnce()), pause());
}

function changeSpeed() {
  if (timer === null) return;
  stop();
  playOrPause();
}

const actions = {
  first: () => jump(0),
  back: () => jump(step - 1),
  play: playOrPause,
  next: () => jump(step + 1),
  last: () => jump(plan.length),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("slider").max = plan.length;
byId("slider").oninput = (event) => jump(Number(event.target.value));
byId("speed").onchange = changeSpeed;
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.matches(event.key === " " ? "button, select" : "select")) return; // the key is theirs
  event.preventDefault(); // or the slider would act as well
  actions[keys[event.key]]();
});
addEventListener("resize", fitBoard);
addEventListener("pageshow", () => go(step)); // a browser's Back may have put the slider elsewhere

for (const id of ["title", "claim", "evidence"]) byId(id).textContent = data[id];
for (const paragraph of data.argument) add(byId("argument"), "p", paragraph);
byId("claim").className = data.status;
byId("board").classList.toggle("shaded", layout.isShaded);
byId("player").hidden = !plan.length;
byId("moves").hidden = !listed;
byId("goal").hidden = !data.target;
byId("reasons").hidden = !data.argument.length;
drawLayout();
if (data.target) drawTarget();
watchPlan();
go(failure || !(data.listsMoves || kinds[0]?.because) ? plan.length : 0);
fitBoard();
