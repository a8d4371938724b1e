// Line icons on a grid of 16.
const circle = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const paths = {
  alert: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.01",
  arrow: "M3 8h10M9 4l4 4-4 4",
  book: "M8 4.2C6.5 3 4.5 2.8 2 3v9.5c2.5-.2 4.5 0 6 1.2 1.5-1.2 3.5-1.4 6-1.2V3c-2.5-.2-4.5 0-6 1.2v9.5",
  branch: `${circle(4.5, 3.5, 1.5)}${circle(4.5, 12.5, 1.5)}${circle(11.5, 5, 1.5)}M4.5 5v6M11.5 6.5c0 3-7 1.5-7 4.5`,
  changes: "M8 2v7M4.5 5.5h7M4.5 13h7",
  check: "M3 8.5 6.5 12 13 4.5",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  down: "M4 6l4 4 4-4",
  file: "M3.5 2h6l3 3v9h-9zM9 2v3.5h3.5",
  filter: "M2 4h12M4.5 8h7M6.5 12h3",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  flag: "M3.5 14V2.5h9L10.5 5.5l2 3h-9",
  folder: "M2 3.5h4.2L7.7 5H14v7.5H2z",
  graph: `${circle(8, 3.6, 1.8)}${circle(3.3, 12, 1.8)}${circle(12.7, 12, 1.8)}M7.1 5.2l-2.9 5.2M8.9 5.2l2.9 5.2M5.1 12h5.8`,
  keyboard: "M1.5 4h13v8h-13zM4.5 6.7v.01M8 6.7v.01M11.5 6.7v.01M5 9.5h6",
  leave: "M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  minus: "M3 8h10",
  moon: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  plus: "M3 8h10M8 3v10",
  pulse: "M1.5 8h3l2-5 3 10 2-5h3",
  refresh: "M13.3 9A5.4 5.4 0 1 1 12.5 5M13 2v3.3H9.7",
  repository: "M3 12.5V3.5A1.5 1.5 0 0 1 4.5 2H13v12H4.5a1.5 1.5 0 0 1 0-3H13",
  route: `${circle(3.5, 12.5, 1.5)}${circle(12.5, 3.5, 1.5)}M5 12.5h5a2.25 2.25 0 0 0 0-4.5H6a2.25 2.25 0 0 1 0-4.5h5`,
  search: `${circle(7, 7, 4.5)}M10.5 10.5 14 14`,
  spark: "M8 1.8 9.6 6.4 14.2 8 9.6 9.6 8 14.2 6.4 9.6 1.8 8 6.4 6.4z",
  sun: `${circle(8, 8, 2.8)}M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7`,
  terminal: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
