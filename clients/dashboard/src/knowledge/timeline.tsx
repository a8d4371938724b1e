// Facts on both time axes: when each was true, and when Codelore knew it.

import { day, moment } from "../ui/format.ts";
import { Rows } from "../ui/rows.tsx";
import type { Finding } from "./findings.ts";
import { Ending, sentenceOf, Siblings } from "./note_card.tsx";

const dayLength = 86_400e6;

export function Timeline({ findings, at }: { findings: Finding[]; at?: string }) {
  const items = findings.map(({ item }) => item);
  const now = Date.now() * 1000;
  const times = items.flatMap((item) =>
    [item.validFrom, item.validTo, item.knownFrom, item.knownTo].filter((time) => time !== undefined),
  );
  const first = Math.min(now - 60e6, ...times);
  const last = Math.max(now, ...times);
  // Room on the right, so that what starts now still shows.
  const length = (last - first) * 1.08;
  const share = (time: number) => (100 * (time - first)) / length;
  const asked = Date.parse(at ?? "") * 1000;
  const dateOf = last - first > 4 * dayLength ? day : moment;
  const byId = new Map(items.map((item) => [item.id, item]));

  const span = (axis: string, verb: string, from?: number, to?: number) => {
    const left = from === undefined ? 0 : share(from);
    const words = `${verb} ${from === undefined ? "" : `from ${moment(from)} `}${to === undefined ? "on" : `to ${moment(to)}`}`;
    const width = (to === undefined ? 100 : share(to)) - left;
    return (
      <span
        class={`span ${axis} ${to === undefined ? "open" : ""}`}
        role="img"
        aria-label={words}
        title={words}
        style={{ left: `${left}%`, width: `${width}%` }}
      />
    );
  };

  return (
    <div class="timeline card">
      <div class="timeline-row axis">
        <div class="keys">
          <span class="key tone-folder">True</span>
          <span class="key tone-file">Known to Codelore</span>
        </div>
        <div class="track" aria-hidden="true">
          {[0, 1, 2].map((third) => (
            <span style={{ left: `${share(first + ((last - first) * third) / 3)}%` }}>
              {dateOf(first + ((last - first) * third) / 3)}
            </span>
          ))}
          <span style={{ left: `${share(last)}%` }}>{last === now ? "Now" : ""}</span>
        </div>
      </div>
      <Rows items={findings} first={100}>
        {({ item, siblings }) => {
          const successor = byId.get(item.supersededBy);
          const { validFrom, validTo, knownFrom, knownTo } = item;
          return (
            <div class={`timeline-row ${item.ending === "unspecified" ? "" : "ended"}`}>
              <div>
                <p class="text clamped">{sentenceOf(item)}</p>
                <p class="meta">
                  <Ending item={item} />
                  {validFrom !== undefined &&
                    (validTo === undefined
                      ? `True since ${day(validFrom)} · `
                      : `True ${day(validFrom)} to ${day(validTo)} · `)}
                  recorded {day(knownFrom)}
                </p>
                <Siblings item={item} siblings={siblings} />
                {successor && <p class="meta clamped">Replaced by “{sentenceOf(successor)}”</p>}
              </div>
              <div class="track">
                {[0, 1, 2, 3].map((third) => (
                  <i style={{ left: `${share(first + ((last - first) * third) / 3)}%` }} />
                ))}
                {asked >= first && asked <= last && <i class="asked" style={{ left: `${share(asked)}%` }} />}
                {span("valid", "True", validFrom, validTo)}
                {span("known", "Known", knownFrom, knownTo)}
              </div>
            </div>
          );
        }}
      </Rows>
    </div>
  );
}
