
// Draws each composition, and again whenever a slider moves.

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
  if (!data.assumed.every(([at, capped]) => values[at] > 0 && (!capped || values[at] <= 1))) {
    return nothing("These values put a distance or a delta outside the range that the result assumes.");
  }
  const rounded = nothing("These distances are too extreme to be drawn in floating point.");
  if (distances.some(Number.isNaN)) return rounded;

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
    guess: relaxed ? NaN : data.claim === null ? distances.reduce((a, b) => Math.max(a, b), 0) : values[data.claim],
  };
}

// The certified bound decides wherever it can, and the corners only where it cannot.
function outcome({ obstacle, exhaustive, least, bound, tight, guess }, subject) {
  if (obstacle) return ["", obstacle];
  if (Number.isNaN(guess)) return ["", `${subject} cannot be worked out here.`];
  const exceeds = (distance) => distance > guess + TOLERANCE * Math.abs(guess);
  const enough = ["holds", `${subject} is enough at these distances.`];
  if (bound >= 0 && !exceeds(bound)) return enough;
  if (tight ? exceeds(bound) : exceeds(least - TOLERANCE)) {
    return ["fails", `${subject} is too small: some pairs lie outside it.`];
  }
  return exhaustive ? enough : ["", ""];
}

function method({ obstacle, exhaustive, corners }) {
  if (obstacle) return "";
  if (exhaustive) return "The shaded polygon is the convex hull of the reachable pairs.";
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
    for (const slider of figure.querySelectorAll("input")) {
      data.terms[slider.dataset.at] = slider.valueAsNumber;
      slider.nextElementSibling.value = decimal(slider.valueAsNumber);
    }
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
    const [kind, words] = chart ? ["", now.obstacle ?? ""] : outcome(now, data.claim === null ? "The largest distance" : "The claim");
    field("outcome").className = `outcome ${kind}`;
    field("outcome").textContent = words;
  };
  figure.addEventListener("input", draw);
  draw();
}
