// An interactive drawing of a diagram: pan, zoom, drag, select and open, by pointer or keyboard.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { IconButton } from "../ui/controls.tsx";
import { type Camera, fitted, roomIn, showing, zoomed } from "./camera.ts";
import { type Box, layOut, nextBox, separate, type Size } from "./layout.ts";
import { type Diagram, isMinor } from "./model.ts";
import { ArcShape, measureText, VertexShape } from "./shapes.tsx";

interface Props {
  /** A new object is laid out anew. */
  diagram: Diagram;
  label: string;
  selected?: string;
  onSelect: (id: string | undefined) => void;
  onOpen: (id: string) => void;
  onUp?: () => void;
  /** Each is a tone, or "dashed" or "outside", and its meaning. */
  legend: [string, string][];
  /** Says what is not drawn. */
  children?: ComponentChildren;
}

const directions: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
// Below this scale labels cannot be read, so a large graph opens on its middle.
const legibleScale = 0.62;
const zoomStep = 1.3;

let usesKeyboard = false;
addEventListener("keydown", () => (usesKeyboard = true), { capture: true });
addEventListener("pointerdown", () => (usesKeyboard = false), { capture: true });

function Canvas({ diagram, label, selected, onSelect, onOpen, onUp, size }: Props & { size: Size }) {
  const svg = useRef<SVGSVGElement>(null);
  const boxes = useMemo(() => layOut(diagram, roomIn(size), measureText), [diagram, size]);
  const byId = useMemo(() => new Map(boxes.map((box) => [box.vertex.id, box])), [boxes]);
  const [moved, setMoved] = useState<{ boxes: Box[]; camera: Camera }>();
  const [pointed, setPointed] = useState<string>();
  const drag = useRef<{ box?: Box; x: number; y: number; hasMoved: boolean }>(undefined);

  const chosen = byId.get(selected ?? "");
  const first = useMemo(() => {
    const whole = fitted(boxes, size, legibleScale);
    const main = chosen ?? boxes.find(({ vertex }) => vertex.isFocus);
    return main ? showing(whole, main, size) : whole;
  }, [boxes]);
  const camera = moved?.boxes === boxes ? moved.camera : first;
  const setCamera = (next: Camera) => setMoved({ boxes, camera: next });
  const zoom = (factor: number) => setCamera(zoomed(camera, factor, size.width / 2, size.height / 2));
  const tabStop = chosen ?? boxes[0];

  // Whoever came here by keyboard goes on from the selected vertex, unless another control has it.
  useLayoutEffect(() => {
    const focus = document.activeElement;
    if (!usesKeyboard || (focus !== document.body && !svg.current!.contains(focus))) return;
    svg.current!.querySelector<SVGElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  }, [tabStop]);

  const boxAt = (event: Event) =>
    byId.get((event.target as Element).closest<SVGElement>(".vertex")?.dataset.id ?? "");

  function onKeyDown(event: KeyboardEvent) {
    const box = boxAt(event);
    const direction = directions[event.key];
    if (!box || event.ctrlKey || event.metaKey || event.altKey) return;

    if (direction) {
      const next = (chosen && nextBox(boxes, box, direction)) ?? box;
      setPointed(undefined);
      setCamera(showing(camera, next, size));
      onSelect(next.vertex.id);
    } else if (event.key === "Enter") onOpen(box.vertex.id);
    else if (event.key === " ") onSelect(box.vertex.id);
    else if (event.key === "Escape") onSelect(undefined);
    else if (event.key === "Backspace") onUp?.();
    else if (event.key === "+" || event.key === "=") zoom(zoomStep);
    else if (event.key === "-") zoom(1 / zoomStep);
    else if (event.key === "0") setCamera(fitted(boxes, size));
    else return;
    event.preventDefault();
  }

  function onPointerMove(event: PointerEvent) {
    const held = drag.current;
    if (!held || !event.buttons) return setPointed(boxAt(event)?.vertex.id);
    const [dx, dy] = [event.clientX - held.x, event.clientY - held.y];
    if (!held.hasMoved && Math.hypot(dx, dy) < 4) return;
    svg.current!.setPointerCapture(event.pointerId);
    drag.current = { box: held.box, x: event.clientX, y: event.clientY, hasMoved: true };
    if (!held.box) return setCamera({ ...camera, x: camera.x + dx, y: camera.y + dy });
    held.box.x += dx / camera.scale;
    held.box.y += dy / camera.scale;
    separate(boxes, held.box);
    setCamera(camera);
  }

  function onWheel(event: WheelEvent) {
    event.preventDefault();
    const { left, top } = svg.current!.getBoundingClientRect();
    const factor = Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002));
    setCamera(zoomed(camera, factor, event.clientX - left, event.clientY - top));
  }

  const lit = (byId.get(pointed ?? "") ?? chosen)?.vertex.id;
  const near = new Set(
    diagram.arcs.flatMap(({ from, to }) => (from === lit ? [to] : to === lit ? [from] : [])),
  );
  const heaviest = Math.max(
    20,
    ...diagram.arcs.map(({ from, weight }) => (isMinor(byId.get(from)!.vertex) ? 0 : weight)),
  );
  return (
    <>
      <svg
        ref={svg}
        class={`canvas ${diagram.layout}`}
        role="group"
        aria-label={`${label}. Arrow keys move between nodes, and Enter opens one.`}
        onKeyDown={onKeyDown}
        onWheel={onWheel}
        onPointerDown={(event) => {
          if (event.button === 0)
            drag.current = { box: boxAt(event), x: event.clientX, y: event.clientY, hasMoved: false };
        }}
        onPointerMove={onPointerMove}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => {
          if (!drag.current?.hasMoved) onSelect(boxAt(event)?.vertex.id);
          drag.current = undefined;
        }}
        onDblClick={(event) => {
          const box = boxAt(event);
          if (box) onOpen(box.vertex.id);
        }}
      >
        <g transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>
          <g aria-hidden="true">
            {diagram.arcs.map((arc, index) => {
              const isLit = arc.from === lit || arc.to === lit;
              if (arc.isQuiet && !isLit) return null;
              const state = !lit ? "" : arc.from === lit ? "leaving" : isLit ? "entering" : "dim";
              const ends = { from: byId.get(arc.from)!, to: byId.get(arc.to)! };
              return (
                <ArcShape
                  key={index}
                  arc={arc}
                  {...ends}
                  layout={diagram.layout}
                  share={Math.min(1, (arc.weight - 1) / heaviest)}
                  state={state}
                />
              );
            })}
          </g>
          {boxes.map((box) => {
            const { id, tone, description, isOutside, isFocus } = box.vertex;
            const isDim = lit && id !== lit && !near.has(id);
            return (
              <g
                key={id}
                data-id={id}
                class={["vertex", `tone-${tone}`, isOutside && "outside", isFocus && "focus", isDim && "dim"]
                  .filter(Boolean)
                  .join(" ")}
                transform={`translate(${box.x} ${box.y})`}
                role="button"
                aria-label={description}
                aria-pressed={box === chosen}
                tabindex={box === tabStop ? 0 : -1}
              >
                <title>{description}</title>
                <VertexShape box={box} />
              </g>
            );
          })}
        </g>
      </svg>
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => zoom(1 / zoomStep)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => zoom(zoomStep)} />
        <IconButton icon="fit" label="Fit the graph" onClick={() => setCamera(fitted(boxes, size))} />
      </div>
    </>
  );
}

export function Graph(props: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="graph" ref={frame}>
      {size && <Canvas {...props} size={size} />}
      <div class="legend">
        {props.legend.map(([tone, meaning]) => (
          <span key={meaning} class={`key tone-${tone}`}>
            {meaning}
          </span>
        ))}
        {props.selected && props.diagram.arcs.some(({ tone, isPlain }) => !tone && !isPlain) && (
          <>
            <span class="key tone-leaving">Uses</span>
            <span class="key tone-entering">Used by</span>
          </>
        )}
        {props.children}
      </div>
    </div>
  );
}
