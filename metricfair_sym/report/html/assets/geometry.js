
// The geometry of a composition, in floats. A point is [p(u), p(v)].

const NOISE = 1e-12;
const MAX_EXHAUSTIVE = 6; // classifiers whose corners are all tried
const MAX_WORK = 2e7; // gates evaluated for one drawing
const DIRECTIONS = 16;
const SWEEPS = 3;

// The least distance at which a point is fair.
function needed(notion, [p, q]) {
  const ratio = (a, b) =>
    Math.abs(a - b) < NOISE ? 0 : Math.abs(Math.log(Math.max(a, 0) / Math.max(b, 0)));
  if (notion.onGaps) return Math.abs(p - q);
  return notion.twoSided ? Math.max(ratio(p, q), ratio(1 - p, 1 - q)) : ratio(p, q);
}

// The least delta with which a point is fair at a distance, by its ratios.
function excess(notion, distance, [p, q]) {
  const over = (a, b) => (b > 0 ? a - Math.exp(distance) * b : a);
  const sides = notion.twoSided ? [[p, q], [1 - p, 1 - q]] : [[p, q]];
  return Math.max(0, ...sides.flatMap(([a, b]) => [over(a, b), over(b, a)]));
}

// The part of a convex polygon where an affine function is at most 0.
function clipped(polygon, limit) {
  return polygon.flatMap((a, at) => {
    const b = polygon[(at + 1) % polygon.length];
    const [s, t] = [limit(...a), limit(...b)];
    const crossing = s * t < 0 ? [a.map((x, i) => (b[i] * s - x * t) / (s - t))] : [];
    return s <= 0 ? [a, ...crossing] : crossing;
  });
}

// The polygon of the points that are fair at a distance, up to a delta.
function allowed(notion, distance, delta = 0, low = 0, high = 1) {
  const shrink = Math.exp(-distance);
  const limits = [notion.onGaps ? (p, q) => p - q - distance : (p, q) => shrink * (p - delta) - q];
  if (notion.twoSided) limits.push((p, q) => shrink * (1 - q - delta) - (1 - p));
  const square = [[low, low], [high, low], [high, high], [low, high]];
  return limits.flatMap((limit) => [limit, (p, q) => limit(q, p)]).reduce(clipped, square);
}

function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turn = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);
  const half = (list) => {
    const kept = [];
    for (const point of list) {
      while (kept.length > 1 && turn(kept.at(-2), kept.at(-1), point) <= 0) kept.pop();
      kept.push(point);
    }
    return kept.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

const mixed = (no, yes, chance) => (chance === 1 ? yes : no + chance * (yes - no));

// The chance that a gate accepts, given those of its independent arguments.
const GATES = {
  not: ([p]) => 1 - p,
  if: ([test, yes, no]) => mixed(no, yes, test),
  and: (chances) => chances.reduce((a, p) => a * p, 1),
  or: (chances) => chances.reduce((a, p) => mixed(a, 1, p), 0),
  xor: (chances) => chances.reduce((a, p) => mixed(a, 1 - a, p), 0),
  atleast: (chances, count) => {
    const tail = Array(Math.min(count, chances.length + 1) + 1).fill(0).fill(1, 0, 1);
    for (const p of chances) {
      for (let k = tail.length - 1; k > 0; k--) tail[k] = mixed(tail[k], tail[k - 1], p);
    }
    return tail.at(-1);
  },
};

class Circuit {
  constructor(gates) {
    const uses = [];
    for (const [op, , index] of gates) if (op === "name") uses[index] = (uses[index] ?? 0) + 1;
    this.gates = gates;
    this.shared = [...uses.keys()].filter((index) => uses[index] > 1);
    this.size = gates.reduce(
      (sum, [op, arity, count]) => sum + 1 + (op === "atleast" ? arity * Math.min(count, arity) : 0),
      0,
    );
  }

  // A name that repeats is one draw, so each of its outcomes is followed apart.
  acceptance(chances) {
    const open = this.shared.filter((index) => chances[index] > 0 && chances[index] < 1);
    if (open.length) {
      if (this.size * 2 ** open.length > MAX_WORK) return NaN;
      return mixed(...this.outcomes(chances, open[0]), chances[open[0]]);
    }
    const stack = [];
    for (const [op, arity, datum] of this.gates) {
      stack.push(op === "name" ? chances[datum] : GATES[op](stack.splice(stack.length - arity), datum));
    }
    return stack[0];
  }

  // The acceptance if one classifier rejects, and if it accepts.
  outcomes(chances, index) {
    return [0, 1].map((draw) => this.acceptance(chances.map((p, at) => (at === index ? draw : p))));
  }

  point(pairs) {
    return [0, 1].map((side) => this.acceptance(pairs.map((pair) => pair[side])));
  }

  // Acceptance is affine in each classifier, so the hull's corners come from theirs.
  everyCorner(polygons) {
    const draws = (row) => polygons.map((_, at) => (row >> at) & 1);
    const table = Array.from({ length: 2 ** polygons.length }, (_, row) => this.acceptance(draws(row)));
    const folded = (rows, p) =>
      rows.slice(0, rows.length / 2).map((_, at) => mixed(rows[2 * at], rows[2 * at + 1], p));
    const extend = (tables, polygon) =>
      tables.flatMap(([u, v]) => polygon.map(([p, q]) => [folded(u, p), folded(v, q)]));
    return polygons.reduce(extend, [[table, table]]).map(([u, v]) => [u[0], v[0]]);
  }

  // For each of some directions, a point from which no one classifier can move further.
  someCorners(polygons) {
    const work = 4 * DIRECTIONS * SWEEPS * polygons.length * this.size * 2 ** this.shared.length;
    if (work > MAX_WORK) return [];
    return Array.from({ length: DIRECTIONS }, (_, step) => {
      const angle = Math.PI * (0.25 - step / (DIRECTIONS - 1));
      const pairs = polygons.map((polygon) =>
        [0, 1].map((side) => polygon.reduce((sum, each) => sum + each[side], 0) / polygon.length),
      );
      for (let turn = 0; turn < SWEEPS * pairs.length; turn++) {
        const index = turn % pairs.length;
        const [du, dv] = [0, 1].map((side) => {
          const [no, yes] = this.outcomes(pairs.map((pair) => pair[side]), index);
          return yes - no;
        });
        const gain = ([p, q]) => Math.cos(angle) * du * p + Math.sin(angle) * dv * q;
        pairs[index] = polygons[index].reduce((a, b) => (gain(b) > gain(a) ? b : a));
      }
      return this.point(pairs);
    });
  }
}
