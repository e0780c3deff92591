
// Draws each composition, and again whenever a symbol is given another value.

const TOLERANCE = 1e-9;
const OPERATIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => (b ? a / b : NaN),
  neg: (a) => -a,
  pow: Math.pow,
  exp: Math.exp,
  log: (a) => (a > 0 ? Math.log(a) : NaN),
  sqrt: Math.sqrt,
  abs: Math.abs,
  min: Math.min,
  max: Math.max,
  if: (test, a, b) => (test ? a : b),
  le: (a, b) => a <= b,
  lt: (a, b) => a < b,
  eq: (a, b) => a === b,
  not: (a) => !a,
  implies: (a, b) => !a || b,
  and: (...parts) => parts.every(Boolean),
  or: (...parts) => parts.some(Boolean),
};

function evaluated(terms) {
  const values = [];
  for (const term of terms) {
    const compound = Array.isArray(term);
    const value = compound ? OPERATIONS[term[0]]?.(...term.slice(1).map((at) => values[at])) : term;
    values.push(value ?? NaN);
  }
  return values;
}

const decimal = (x) => (Number.isNaN(x) ? "–" : x === Infinity ? "∞" : `${+x.toPrecision(4)}`);

// Which distance or delta is outside the range that the result assumes, if any is.
function breach(data, values) {
  const inside = ([at, capped]) => values[at] > 0 && (!capped || values[at] <= 1 + NOISE);
  const [at, capped, role] = data.assumed.find((each) => !inside(each)) ?? [];
  if (!role) return "";
  const value = Number.isNaN(values[at]) ? "have no value" : `be ${+values[at].toPrecision(10)}`;
  return `${role} would ${value}, but must be above 0${capped ? " and at most 1" : ""}`;
}

// A decimal or a fraction of two, or else NaN. A comma that could mark thousands is refused.
function typedNumber(text) {
  const number = (part) =>
    /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(part) && !/[1-9]\d*,\d{3}$/.test(part) ? +part.replace(",", ".") : NaN;
  const [top, bottom = 1, ...others] = text.replaceAll("−", "-").split("/").map((part) => number(part.trim()));
  return others.length ? NaN : top / bottom;
}

// Ties a slider to its box, and both to the symbol at this place in the terms.
function connect(row, data, at, draw) {
  const [slider, box] = row.querySelectorAll("input");
  const complain = (words) => {
    row.querySelector("[role=alert]").textContent = words;
    box.setAttribute("aria-invalid", words !== "");
  };
  const accept = (value) => {
    data.terms[at] = value;
    complain("");
    draw();
  };
  const fault = (value) => {
    if (!Number.isFinite(value)) return "Type a number such as 0.25, or a fraction such as 1/3.";
    const broken = breach(data, evaluated(data.terms.map((term, place) => (place === at ? value : term))));
    if (broken) return `That is out of range: ${broken}.`;
    return value > 0 ? "" : `That is out of range: ${row.dataset.name} must be above 0.`;
  };
  slider.addEventListener("input", () => {
    const rounded = +slider.valueAsNumber.toFixed(Math.min(100, Math.max(0, row.dataset.places)));
    box.value = Math.min(slider.max, Math.max(slider.min, rounded));
    accept(+box.value);
  });
  box.addEventListener("input", () => {
    const value = typedNumber(box.value);
    if (fault(value)) return; // it may be half typed
    slider.min = Math.min(slider.min, value);
    slider.max = Math.max(slider.max, value);
    slider.value = value;
    accept(value);
  });
  box.addEventListener("change", () => {
    const words = fault(typedNumber(box.value));
    complain(words && `${words} The drawing stays at ${+data.terms[at].toPrecision(10)}.`);
  });
}

// All that is drawn, at the values that the symbols now have.
function scene(data, circuit) {
  const values = evaluated(data.terms);
  const distance = data.infinite ? Infinity : (values[data.bound] ?? NaN);
  // Where the answer is a delta, that is what a point needs and what the bound limits.
  const relaxed = data.delta !== null;
  const bound = relaxed ? values[data.delta] : distance;
  const need = (point) => (relaxed ? excess(data.notion, distance, point) : needed(data.notion, point));
  const worst = (points) => points.reduce((a, b) => (need(b) > need(a) + NOISE ? b : a), points[0]);
  const given = data.classifiers.map((each) => ({ ...each, distance: values[each.distance], delta: values[each.delta] }));
  const distances = given.map((each) => each.distance);
  const fair = ({ notion, distance, delta }, pair) =>
    delta ? excess(notion, distance, pair) <= delta + TOLERANCE : needed(notion, pair) <= distance + TOLERANCE;
  const nothing = (obstacle) => ({ corners: [], bound: NaN, guess: NaN, obstacle });
  const broken = breach(data, values);
  if (broken && data.slides) return nothing(`These values are outside the range that the result assumes: ${broken}.`);
  const rounded = nothing("These distances are too extreme to be drawn in floating point.");
  if (broken || distances.some(Number.isNaN)) return rounded;

  const polygons = given.map((each) => allowed(each.notion, each.distance, each.delta, ...each.range));
  const witnesses = data.cases
    .map((pairs) => pairs.map((pair) => pair.map((at) => values[at])))
    .filter((pairs) => pairs.every((pair, at) => fair(given[at], pair)))
    .map((pairs) => circuit.point(pairs))
    .filter((point) => !point.some(Number.isNaN));
  const few = polygons.length <= MAX_EXHAUSTIVE;
  const exhaustive = few || data.outline.length > 0;
  const found = data.outline.length ? data.outline : few ? circuit.everyCorner(polygons) : circuit.someCorners(polygons);
  const points = [...found, ...witnesses].flatMap(([p, q]) => [[p, q], [q, p]]);
  const error = 2e-6 * Math.max(1, Math.min(bound, 1e3));
  const [witness, corner] = [worst(witnesses), worst(found)];
  const mark = witness && !(corner && need(corner) > need(witness) + error) ? witness : corner;
  const least = mark && need(mark);
  if (least > bound + error || (exhaustive && data.tight && least < bound - error)) return rounded;
  return {
    exhaustive,
    corners: found.length ? hull(points) : [],
    mark,
    certified: witnesses.includes(mark),
    least,
    bound,
    distance,
    tight: data.tight,
    guess: !data.compared ? NaN : data.claim === null ? distances.reduce((a, b) => Math.max(a, b), 0) : values[data.claim],
  };
}

// What is said where the dashed outline is enough, and where it is not. Only a claim can fail.
const OF_A_CLAIM = [
  ["holds", "The claim is enough at these distances."],
  ["fails", "The claim is too small: some pairs lie outside it."],
];
const OF_THE_LARGEST = [
  ["", "Here the largest distance of one classifier is enough for the composition."],
  ["", "Here the composition needs more than the largest distance of one classifier."],
];

// The certified bound decides wherever it can, and the corners only where it cannot.
function outcome({ obstacle, exhaustive, least, bound, tight, guess }, { compared, claim }) {
  if (obstacle || !compared) return ["", obstacle ?? ""];
  if (Number.isNaN(guess)) return ["", "The claim cannot be worked out here."];
  const exceeds = (distance) => distance > guess + TOLERANCE * Math.abs(guess);
  const [enough, short] = claim === null ? OF_THE_LARGEST : OF_A_CLAIM;
  if (bound >= 0 && !exceeds(bound)) return enough;
  if (tight ? exceeds(bound) : exceeds(least - TOLERANCE)) return short;
  return exhaustive ? enough : ["", ""];
}

function method({ obstacle, exhaustive, corners }) {
  if (obstacle) return "";
  if (exhaustive) return "The shaded polygon is the smallest convex one around the pairs that can occur.";
  if (corners.length) return "The shaded polygon joins the reachable pairs that a search found, and may miss some.";
  return "The formula is too large for its reachable pairs to be drawn.";
}

// The least delta at each distance, and the witness on that curve.
function drawTradeOff(chart, notion, { corners, mark, distance, least, bound }) {
  const STEPS = 200;
  const delta = (at) => corners.reduce((most, point) => Math.max(most, excess(notion, at, point)), 0);
  const width = +(2 * distance || 1).toPrecision(2);
  const height = +(1.1 * Math.max(delta(0), bound || 0) || 1).toPrecision(2);
  const place = (x, y) => [(100 * x) / width, 60 - (60 * y) / height];
  const distances = corners.length ? Array.from({ length: STEPS + 1 }, (_, step) => (step * width) / STEPS) : [];
  chart.querySelector("polyline").setAttribute("points", distances.map((at) => place(at, delta(at))).join(" "));
  const dot = chart.querySelector("circle");
  const [x, y] = mark ? place(distance, least) : [0, 0];
  dot.setAttribute("visibility", mark ? "visible" : "hidden");
  dot.setAttribute("cx", x);
  dot.setAttribute("cy", y);
  for (const tick of chart.querySelectorAll("[data-x]")) tick.textContent = decimal(tick.dataset.x * width);
  for (const tick of chart.querySelectorAll("[data-y]")) tick.textContent = decimal(tick.dataset.y * height);
}

for (const figure of document.querySelectorAll("[data-figure]")) {
  const data = JSON.parse(figure.dataset.figure);
  const circuit = new Circuit(data.gates);
  const field = (name) => figure.querySelector(`[data-shows=${name}]`);
  const draw = () => {
    const now = scene(data, circuit);
    const outline = (distance, delta) => (distance >= 0 ? allowed(data.notion, distance, delta) : []);
    const chart = figure.querySelector(".trade-off");
    if (chart) drawTradeOff(chart, data.notion, now);
    const shapes = { reachable: now.corners, bound: outline(now.distance, chart ? now.bound : 0), guess: outline(now.guess) };
    for (const [name, points] of Object.entries(shapes)) {
      figure.querySelector(`polygon.${name}`).setAttribute("points", points.join(" "));
    }
    const dot = figure.querySelector("circle.witness");
    dot.setAttribute("visibility", now.mark ? "visible" : "hidden");
    dot.setAttribute("cx", 100 * (now.mark?.[0] ?? 0));
    dot.setAttribute("cy", 100 - 100 * (now.mark?.[1] ?? 0));

    const numbers = { needed: now.least ?? NaN, bound: now.bound, guess: now.guess };
    for (const [name, value] of Object.entries(numbers).filter(([name]) => field(name))) {
      field(name).dataset.value = value;
      field(name).textContent = decimal(value);
    }
    if (now.mark && !now.exhaustive) field("needed").prepend("≥ ");
    field("mark").textContent = now.certified || !now.mark ? "Witness" : "Worst pair found";
    field("point").textContent = now.mark ? `(${now.mark.map(decimal).join(", ")})` : "–";
    field("method").textContent = method(now);
    const [kind, words] = outcome(now, data);
    field("outcome").className = `outcome ${kind}`;
    field("outcome").textContent = words;
  };
  figure.querySelectorAll(".slider").forEach((row, at) => connect(row, data, at, draw));
  draw();
}
