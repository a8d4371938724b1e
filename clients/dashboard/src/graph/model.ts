// What a view hands over to be drawn.

export interface Vertex {
  id: string;
  label: string;
  /** Written quietly before the label. */
  prefix?: string;
  /** A quieter second line. */
  hint?: string;
  /** Picks the colour: a kind in small letters, "test", or a kind of change. */
  tone: string;
  /** What a screen reader and the tooltip say. */
  description: string;
  /** With a size it is a bubble whose area shows that. Without, it is a card. */
  size?: number;
  /** Its column, or its place in a chain. */
  step?: number;
  /** It is only there to show what the others are linked to. */
  isOutside?: boolean;
  isFocus?: boolean;
}

export interface Arc {
  from: string;
  to: string;
  weight: number;
  description: string;
  /** Written beside it. */
  label?: string;
  tone?: string;
  isDashed?: boolean;
  /** It has no arrowhead. */
  isPlain?: boolean;
  /** Drawn only while one of its ends is pointed at or selected, and ignored by the layout. */
  isQuiet?: boolean;
}

export interface Diagram {
  layout: "cloud" | "columns" | "chain";
  vertices: Vertex[];
  arcs: Arc[];
}

/** Tests use everything, and what is outside is not the subject. Neither may shape the drawing. */
export const isMinor = ({ tone, isOutside }: Vertex): boolean => tone === "test" || isOutside === true;

/**
 * Leaves loud only the strongest arc that leaves each vertex and the strongest that enters it, and
 * its second way out if that is among the strongest of all.
 */
export function withStrongestArcs(diagram: Diagram): Diagram {
  if (diagram.arcs.length <= Math.max(12, diagram.vertices.length * 1.5)) return diagram;
  const minor = new Set(diagram.vertices.filter(isMinor).map(({ id }) => id));
  const strength = ({ from, weight, isDashed }: Arc) => weight / (minor.has(from) ? 1000 : isDashed ? 10 : 1);
  const leaving = new Map<string, number>();
  const entered = new Set<string>();
  const arcs = diagram.arcs
    .toSorted((a, b) => strength(b) - strength(a))
    .map((arc, place) => {
      const rank = leaving.get(arc.from) ?? 0;
      const isOnlyWayIn =
        !entered.has(arc.to) && !((arc.isDashed || minor.has(arc.from)) && leaving.has(arc.to));
      leaving.set(arc.from, rank + 1);
      entered.add(arc.to);
      return { ...arc, isQuiet: rank >= (place < diagram.vertices.length * 1.5 ? 2 : 1) && !isOnlyWayIn };
    });
  return { ...diagram, arcs };
}
