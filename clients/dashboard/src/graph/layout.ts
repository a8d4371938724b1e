// Places vertices so that linked ones are near each other and no two boxes overlap. A box includes
// its label. The same diagram and room always give the same places.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { type Diagram, isMinor, type Vertex } from "./model.ts";

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its centre. */
export interface Box extends Size {
  vertex: Vertex;
  x: number;
  y: number;
  /** Of a bubble, which sits at the top of its box. 0 for a card. */
  radius: number;
}

export type Measure = (text: string, line: "label" | "hint") => number;

const gap = 10;

function boxesOf(vertices: Vertex[], measure: Measure): Box[] {
  const major = vertices.filter((vertex) => !isMinor(vertex));
  const largest = Math.max(1, ...(major.length > 1 ? major : vertices).map(({ size = 0 }) => size));
  const widest = vertices.length > 24 ? 30 : 38;
  return vertices.map((vertex) => {
    const text = Math.max(
      measure((vertex.prefix ?? "") + vertex.label, "label"),
      measure(vertex.hint ?? "", "hint"),
    );
    if (vertex.size === undefined) {
      return { vertex, x: 0, y: 0, radius: 0, width: text + 40, height: vertex.hint ? 42 : 28 };
    }
    const radius = vertex.isOutside ? 10 : 6 + (widest - 6) * Math.sqrt(Math.min(1, vertex.size / largest));
    const height = 2 * radius + (vertex.hint ? 34 : 20);
    return { vertex, x: 0, y: 0, radius, width: Math.max(text, 2 * radius) + 4, height };
  });
}

/** Pushes overlapping boxes apart, along the axis that takes less. `pinned` stays where it is. */
export function separate(boxes: Box[], pinned?: Box): void {
  for (let round = 0, moved = true; moved && round < 400; round++) {
    moved = false;
    // A crowd that does not come apart by itself needs more room.
    if (!pinned && round % 25 === 24) for (const box of boxes) [box.x, box.y] = [box.x * 1.05, box.y * 1.05];
    for (let i = 0; i < boxes.length; i++) {
      for (let j = i + 1; j < boxes.length; j++) {
        const [a, b] = [boxes[i], boxes[j]];
        const overlapX = (a.width + b.width) / 2 + gap - Math.abs(a.x - b.x);
        const overlapY = (a.height + b.height) / 2 + gap - Math.abs(a.y - b.y);
        if (overlapX <= 0 || overlapY <= 0) continue;
        moved = true;
        const axis = overlapX < overlapY ? "x" : "y";
        const push = (Math.min(overlapX, overlapY) + 1) * (a[axis] <= b[axis] ? 1 : -1);
        const share = a === pinned ? 0 : b === pinned ? 1 : 0.5;
        a[axis] -= push * share;
        b[axis] += push * (1 - share);
      }
    }
  }
}

// Forces leave a dense middle and a few strays. Mixing each place with its rank evens that out.
function spread(boxes: Box[], axis: "x" | "y", length: number): void {
  const sorted = boxes.toSorted((a, b) => a[axis] - b[axis]);
  const [low, high] = [sorted[0][axis], sorted.at(-1)![axis]];
  sorted.forEach((box, rank) => {
    const share = 0.45 * ((box[axis] - low) / (high - low || 1)) + 0.55 * (rank / (boxes.length - 1 || 1));
    box[axis] = (share - 0.5) * length;
  });
}

function placeCloud(boxes: Box[], { arcs }: Diagram, room: Size): void {
  const bodies = boxes.map(({ vertex }) => ({ id: vertex.id }) as { id: string; x?: number; y?: number });
  const links = arcs.filter((arc) => !arc.isQuiet).map(({ from, to }) => ({ source: from, target: to }));
  forceSimulation(bodies)
    .force(
      "link",
      forceLink<(typeof bodies)[0], (typeof links)[0]>(links)
        .id(({ id }) => id)
        .distance(80),
    )
    .force("charge", forceManyBody().strength(-500))
    .force(
      "collide",
      forceCollide((_, index) => 28 + boxes[index].radius),
    )
    .force("x", forceX().strength(0.07))
    .force("y", forceY().strength(0.1))
    .stop()
    .tick(300);
  boxes.forEach((box, index) => Object.assign(box, { x: bodies[index].x, y: bodies[index].y }));

  // Few vertices keep together, and many take more than the room.
  const covered = boxes.reduce((sum, box) => sum + (box.width + gap) * (box.height + gap), 0);
  const width = Math.max(200, room.width - 130);
  const height = Math.max(200, room.height - 70);
  const area = Math.max(Math.min(width * height, (boxes.length - 1) * 42_000), covered * 1.7);
  const scale = Math.sqrt(area / (width * height));
  spread(boxes, "x", width * scale);
  spread(boxes, "y", height * scale);
  separate(boxes);
}

// Each column is ordered by where its neighbours are in the columns nearer to the focus.
function placeColumns(boxes: Box[], { arcs }: Diagram): void {
  const placed = new Map<string, Box>();
  const edges = { left: 0, right: 0 };
  const steps = [...new Set(boxes.map(({ vertex }) => vertex.step ?? 0))].sort(
    (a, b) => Math.abs(a) - Math.abs(b),
  );
  for (const step of steps) {
    const column = boxes.filter(({ vertex }) => (vertex.step ?? 0) === step);
    for (const box of column) {
      const { id } = box.vertex;
      const near = arcs.flatMap(({ from, to, isQuiet }) =>
        isQuiet ? [] : (placed.get(from === id ? to : to === id ? from : "") ?? []),
      );
      box.y = near.reduce((sum, { y }) => sum + y, 0) / (near.length || 1);
    }
    column.sort((a, b) => a.y - b.y);
    const width = Math.max(...column.map((box) => box.width));
    const pitch = Math.max(...column.map((box) => box.height)) + gap + 2;
    const middle = column.reduce((sum, { y }) => sum + y, 0) / column.length;
    const x = step === 0 ? 0 : step < 0 ? edges.left - 64 - width / 2 : edges.right + 64 + width / 2;
    edges.left = Math.min(edges.left, x - width / 2);
    edges.right = Math.max(edges.right, x + width / 2);
    column.forEach((box, row) => {
      Object.assign(box, { x, width, y: middle + (row - (column.length - 1) / 2) * pitch });
      placed.set(box.vertex.id, box);
    });
  }
}

function placeChain(boxes: Box[]): void {
  const width = Math.max(...boxes.map((box) => box.width));
  boxes.forEach((box, row) => Object.assign(box, { width, y: row * 88 }));
}

/** Puts boxes in centred rows from y = 0 down, and gives the height that they take. */
function shelve(boxes: Box[], width: number): number {
  const pitch = (box: Box) => box.width + 3 * gap;
  let top = 0;
  for (let start = 0; start < boxes.length;) {
    let [end, used] = [start + 1, pitch(boxes[start])];
    while (end < boxes.length && used + pitch(boxes[end]) <= width) used += pitch(boxes[end++]);
    const row = boxes.slice(start, end);
    const tallest = Math.max(...row.map(({ radius }) => radius));
    let left = -used / 2;
    for (const box of row) {
      // The labels of a row share one line.
      Object.assign(box, { x: left + pitch(box) / 2, y: top + 2 * (tallest - box.radius) + box.height / 2 });
      left += pitch(box);
    }
    top = Math.max(...row.map((box) => box.y + box.height / 2)) + 2 * gap;
    start = end;
  }
  return top;
}

// Forces would scatter what has no links around the rim, and squeeze the rest. It goes underneath.
function placeLinkedAndLoose(boxes: Box[], diagram: Diagram, room: Size): void {
  const ends = new Set(diagram.arcs.flatMap(({ from, to }) => [from, to]));
  const linked = boxes.filter(({ vertex }) => ends.has(vertex.id));
  const loose = boxes.filter(({ vertex }) => !ends.has(vertex.id));
  const shelves = shelve(loose, room.width * Math.max(1, Math.sqrt(loose.length / 60)));
  if (linked.length === 0) return;
  placeCloud(linked, diagram, { ...room, height: Math.max(room.height / 2, room.height - shelves) });
  const bottom = Math.max(...linked.map((box) => box.y + box.height / 2));
  for (const box of loose) box.y += bottom + 2 * gap;
}

export function layOut(diagram: Diagram, room: Size, measure: Measure): Box[] {
  const boxes = boxesOf(diagram.vertices, measure);
  if (boxes.length === 0) return boxes;
  if (diagram.layout === "cloud") placeLinkedAndLoose(boxes, diagram, room);
  else if (diagram.layout === "columns") placeColumns(boxes, diagram);
  else placeChain(boxes);
  return boxes;
}

/** The box that an arrow key leads to: the nearest one that way, where sideways counts more. */
export function nextBox(boxes: Box[], from: Box, [dx, dy]: [number, number]): Box | undefined {
  const cost = ({ x, y }: Box) => {
    const ahead = (x - from.x) * dx + (y - from.y) * dy;
    return ahead > 1 ? ahead + 2 * Math.abs((x - from.x) * dy + (y - from.y) * dx) : Infinity;
  };
  return boxes.filter((box) => cost(box) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
}
