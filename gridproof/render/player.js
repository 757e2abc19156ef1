"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { height, width, layout, kinds, plan, costs = [] } = data;
const STATES = ["open", "holds", "broken"];
const MOST_LISTED = 120; // moves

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

function fitBoard() {
  const texts = [...data.start, ...kinds.map((kind) => kind.new)];
  const letters = texts.reduce((most, text) => Math.max(most, Math.min(20, text?.length ?? 0)), 2);
  const stretch = Math.max(1, letters * 0.27 + 0.2);
  document.querySelector("main").classList.toggle("wide", width * stretch > 14);
  const clues = layout.left.reduce((most, [, clue]) => Math.max(most, clue.length), 0);
  const margins = (totals.length ? 1.2 : 0) + clues * 0.25;
  const room = (byId("stage").parentElement.clientWidth - 4) / (width * stretch + margins);
  const cell = Math.floor(Math.max(22, Math.min(72, room, (0.62 * innerHeight) / height)));
  const sizes = { cell, across: Math.floor(cell * stretch), letter: cell * 0.4 };
  const { style } = byId("stage");
  for (const [name, size] of Object.entries(sizes)) style.setProperty(`--${name}`, `${size}px`);
  style.setProperty("--height", height);
  style.setProperty("--width", width);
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

function drawBoard() {
  const moved = new Set(step ? kinds[plan[step - 1]].cycles.flat() : []);
  cells.forEach((element, cell) => {
    const tile = tiles[cell];
    const hue = hues.get(tile) ?? null;
    const isGiven = data.isFill && tile !== null && tile === data.start[cell];
    const isLast = moved.has(cell) && !(data.isFill && step === plan.length);
    element.textContent = textOf(cell);
    element.title = tile ?? "";
    element.className = `tile${isGiven ? " given" : ""}${isLast ? " moved" : ""}`;
    element.classList.toggle("dark", layout.isShaded && tile === "1");
    element.style.background = hue === null ? "" : `hsl(${hue} 70% var(--light))`;
  });
  data.lines.forEach((line, at) => {
    const isFull = line.cells.every((cell) => tiles[cell] !== null);
    const numbers = isFull ? line.cells.map((cell) => BigInt(tiles[cell])) : [];
    totals[at].textContent = isFull ? numbers.reduce((a, b) => (line.isSum ? a + b : a * b)) : "·";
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

function pointAt(element, pointed) {
  const toggle = (isOn) => () => pointed.forEach((cell) => cells[cell].classList.toggle("pointed", isOn));
  element.addEventListener("mouseenter", toggle(true));
  element.addEventListener("mouseleave", toggle(false));
}

// Each of these makes its elements, and returns the function that brings them up to date.
function ruleView({ text, conditions, named }) {
  const item = add(byId("rules"), "li");
  add(item, "code", text);
  const count = add(item, "span", "", "faint");
  const list = add(item, "ul");
  const parts = named.map((part) => add(list, "li", part.text));
  parts.forEach((element, at) => pointAt(element, named[at].cells));
  return () => {
    const holding = conditions.filter((condition) => stateOf(condition) === "holds").length;
    item.className = stateOfAll(conditions);
    const alone = { open: "not yet decided", holds: "holds", broken: "broken" }[item.className];
    count.textContent = conditions.length > 1 ? `${holding} of ${conditions.length} hold` : alone;
    parts.forEach((element, at) => (element.className = stateOf(conditions[at])));
  };
}

function targetView() {
  const item = add(byId("rules"), "li", "The board matches the target");
  const count = add(item, "span", "", "faint");
  const wanted = data.target.filter((tile) => tile !== null).length;
  return () => {
    const placed = data.target.filter((tile, cell) => tile === tiles[cell]).length;
    item.className = placed === wanted ? "holds" : "broken";
    count.textContent = `${placed} of ${wanted} in place`;
  };
}

function alwaysView({ text, holdsAtStart }) {
  const item = add(byId("rules"), "li");
  add(item, "code", text);
  const remark = add(item, "span", "", "faint");
  return () => {
    const holds = holdsAtStart || step > 0;
    item.className = holds ? "holds" : "open";
    remark.textContent = holds ? "holds after every move" : "not asked of the start";
  };
}

const views = [...(data.target ? [targetView()] : []), ...data.rules.map(ruleView), ...data.always.map(alwaysView)];

// The player

const modulo = (a, b) => ((a % b) + b) % b;
const pause = () => Math.max(16, Math.min(700, 30000 / plan.length));

function apply(kind, direction) {
  if (data.isFill) {
    tiles[kind.cycles[0][0]] = direction > 0 ? kind.new : kind.old;
    return;
  }
  for (const cycle of kind.cycles) {
    const before = cycle.map((cell) => tiles[cell]);
    cycle.forEach((cell, at) => (tiles[cell] = before[modulo(at - kind.step * direction, cycle.length)]));
  }
}

function lastMove() {
  if (step === 0) return "the start";
  const { name } = kinds[plan[step - 1]];
  return costs.length ? `${name} (${costs[step - 1]})` : name;
}

function drawPlan() {
  const first = MOST_LISTED * Math.floor(Math.max(0, step - 1) / MOST_LISTED);
  if (byId("plan").dataset.first !== `${first}`) {
    byId("plan").dataset.first = first;
    byId("plan").replaceChildren();
    plan.slice(first, first + MOST_LISTED).forEach((kind, at) => {
      add(byId("plan"), "button", kinds[kind].name).onclick = () => jump(first + at + 1);
    });
    if (plan.length > MOST_LISTED) add(byId("plan"), "span", `from move ${first + 1} of ${plan.length}`, "faint");
  }
  [...byId("plan").children].forEach((item, at) => item.classList.toggle("current", first + at + 1 === step));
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
  timer = setInterval(() => go(step + Math.ceil(plan.length / 2000)), pause());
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
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault(); // or the slider or the button in focus would act as well
  actions[keys[event.key]]();
});
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
addEventListener("resize", fitBoard);

for (const id of ["title", "claim", "evidence"]) byId(id).textContent = data[id];
byId("claim").className = data.status;
byId("player").hidden = !plan.length;
byId("moves").hidden = data.isFill || !plan.length;
drawLayout();
fitBoard();
go(data.isFill ? plan.length : 0);
