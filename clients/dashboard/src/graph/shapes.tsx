// The SVG of vertices and arcs.
import type { Box, Measure } from "./layout.ts";
import type { Arc, Diagram } from "./model.ts";

interface Point {
  x: number;
  y: number;
}

const pen = document.createElement("canvas").getContext("2d")!;

/** The sizes are those of graph.css. */
export const measureText: Measure = (text, line) => {
  pen.font = `${line === "label" ? "600 13px" : "11px"} ${getComputedStyle(document.body).fontFamily}`;
  return pen.measureText(text).width;
};

const centreOf = (box: Box): Point =>
  box.radius ? { x: box.x, y: box.y - box.height / 2 + box.radius } : box;

/** Where a line from the centre to `target` leaves the shape. Below a bubble it clears the label. */
function rimOf(box: Box, target: Point): Point {
  const centre = centreOf(box);
  const length = Math.hypot(target.x - centre.x, target.y - centre.y) || 1;
  const [dx, dy] = [(target.x - centre.x) / length, (target.y - centre.y) / length];
  const side = box.width / 2 / Math.abs(dx);
  let reach = Math.min(side, box.height / 2 / Math.abs(dy));
  if (box.radius) {
    const crossesLabel = dy > 0 && (box.radius + 4) / dy < side;
    reach = crossesLabel ? Math.min(side, (box.height - box.radius) / dy) : box.radius;
  }
  return { x: centre.x + dx * (reach + 3), y: centre.y + dy * (reach + 3) };
}

/** A curve's start, two control points and end. */
function curveOf(from: Box, to: Box, layout: Diagram["layout"], arc: Arc): Point[] {
  if (layout === "columns") {
    const way = Math.sign(to.x - from.x);
    const [out, into] = way ? [way, -way] : from.x < 0 ? [-1, -1] : [1, 1];
    const start = { x: from.x + (out * from.width) / 2, y: from.y };
    const end = { x: to.x + into * (to.width / 2 + 2), y: to.y };
    const pull = way ? Math.abs(end.x - start.x) * 0.6 : 44;
    return [start, { x: start.x + out * pull, y: start.y }, { x: end.x + into * pull, y: end.y }, end];
  }
  // Bent to one side, so that the two directions stay apart, and so do a gained and a lost link.
  const [a, b] = [centreOf(from), centreOf(to)];
  const bend = layout !== "cloud" ? 0 : arc.tone === "removed" ? 0.2 : 0.09;
  const middle = { x: (a.x + b.x) / 2 + (b.y - a.y) * bend, y: (a.y + b.y) / 2 - (b.x - a.x) * bend };
  const [start, end] = [rimOf(from, middle), rimOf(to, middle)];
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const along = (share: number) => ({
    x: start.x + dx * share + dy * bend * 0.7,
    y: start.y + dy * share - dx * bend * 0.7,
  });
  return [start, along(1 / 3), along(2 / 3), end];
}

interface ArcProps {
  arc: Arc;
  from: Box;
  to: Box;
  layout: Diagram["layout"];
  /** Its weight against the heaviest, from 0 to 1. */
  share: number;
  state: string;
}

export function ArcShape({ arc, from, to, layout, share, state }: ArcProps) {
  const [start, first, second, tip] = curveOf(from, to, layout, arc);
  const width = 1.1 + 2.9 * Math.sqrt(share);
  const head = arc.isPlain ? 0 : 5 + width * 1.3;
  const angle = Math.atan2(tip.y - second.y, tip.x - second.x);
  const end = { x: tip.x - Math.cos(angle) * head, y: tip.y - Math.sin(angle) * head };
  const line = `M${start.x} ${start.y}C${first.x} ${first.y} ${second.x} ${second.y} ${end.x} ${end.y}`;
  return (
    <g class={`arc ${state} ${arc.tone ? `toned tone-${arc.tone}` : ""}`}>
      <title>{arc.description}</title>
      <path class={arc.isDashed ? "stroke dashed" : "stroke"} d={line} stroke-width={width} />
      <path
        class="head"
        d={`M0 0L${-head} ${-head * 0.45}v${head * 0.9}z`}
        transform={`translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})`}
      />
      {arc.label && (
        <text class="hint" x={(start.x + tip.x) / 2 + 12} y={(start.y + tip.y) / 2 + 3}>
          {arc.label}
        </text>
      )}
    </g>
  );
}

/** Drawn around the box's centre. */
export function VertexShape({ box }: { box: Box }) {
  const { vertex, width, height, radius } = box;
  const [left, top] = [-width / 2, -height / 2];
  if (radius) {
    return (
      <>
        <rect class="target" x={left} y={top} width={width} height={height} />
        <rect class="backing" x={left} y={top + 2 * radius + 4} width={width} height={16} rx={4} />
        <circle class="ring" cy={top + radius} r={radius + 4} />
        <circle class="body" cy={top + radius} r={radius} />
        <text class="label centred" y={top + 2 * radius + 16}>
          <tspan class="prefix">{vertex.prefix}</tspan>
          {vertex.label}
        </text>
        <text class="hint centred" y={top + 2 * radius + 30}>
          {vertex.hint}
        </text>
      </>
    );
  }
  return (
    <>
      <rect class="ring" x={left - 3} y={top - 3} width={width + 6} height={height + 6} rx={11} />
      <rect class="body card-body" x={left} y={top} width={width} height={height} rx={8} />
      <circle class="dot" cx={left + 15} cy={top + 14} r={4.5} />
      <text class="label" x={left + 27} y={top + 18.5}>
        {vertex.label}
      </text>
      <text class="hint" x={left + 27} y={top + 33}>
        {vertex.hint}
      </text>
    </>
  );
}
