// Which part of a drawing is seen. A point p of the drawing is shown at p * scale + (x, y).
import type { Box, Size } from "./layout.ts";

export interface Camera {
  x: number;
  y: number;
  scale: number;
}

/** What the legend and the buttons leave free. */
export const margins = { side: 24, top: 24, bottom: 60 };

export const roomIn = ({ width, height }: Size): Size => ({
  width: width - 2 * margins.side,
  height: height - margins.top - margins.bottom,
});

/** Shows all boxes, unless that takes a scale below `least`. */
export function fitted(boxes: Box[], size: Size, least = 0.1): Camera {
  if (boxes.length === 0) return { x: 0, y: 0, scale: 1 };
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2));
  const right = Math.max(...boxes.map((box) => box.x + box.width / 2));
  const top = Math.min(...boxes.map((box) => box.y - box.height / 2));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height / 2));
  const room = roomIn(size);
  const scale = Math.max(least, Math.min(1, room.width / (right - left), room.height / (bottom - top)));
  return {
    x: size.width / 2 - ((left + right) / 2) * scale,
    y: margins.top + room.height / 2 - ((top + bottom) / 2) * scale,
    scale,
  };
}

/** The point (x, y) of the screen stays where it is. */
export function zoomed(camera: Camera, factor: number, x: number, y: number): Camera {
  const scale = Math.min(3, Math.max(0.1, camera.scale * factor));
  const ratio = scale / camera.scale;
  return { x: x - (x - camera.x) * ratio, y: y - (y - camera.y) * ratio, scale };
}

/** Moves no further than it takes to show the box. */
export function showing(camera: Camera, box: Box, size: Size): Camera {
  const shift = (centre: number, half: number, low: number, high: number) =>
    Math.max(0, low - (centre - half)) + Math.min(0, high - (centre + half));
  const { x, y, scale } = camera;
  return {
    x: x + shift(box.x * scale + x, (box.width * scale) / 2, margins.side, size.width - margins.side),
    y: y + shift(box.y * scale + y, (box.height * scale) / 2, margins.top, size.height - margins.bottom),
    scale,
  };
}
