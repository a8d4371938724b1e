// The queries of the alert rules and the Grafana dashboard, and a check of them against live scrapes.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { parse } from "yaml";
import { chart } from "./programs.ts";

const read = (name: string) => parse(fs.readFileSync(`${chart}/files/${name}`, "utf8"));
type Query = { expr: string };

export const alertQueries: string[] = read("alerts.yaml").groups.flatMap((group: { rules: Query[] }) => group.rules.map((rule) => rule.expr));
export const dashboardQueries: string[] = read("dashboard.json").panels.flatMap(
  (panel: { targets?: Query[] }) => panel.targets?.map((target) => target.expr) ?? [],
);

/** Each metric of each query is in a scrape, with each label that the query groups or filters by. */
export function assertQueriesFit(scrapes: string[]): void {
  const samples = scrapes.flatMap((scrape) => scrape.split("\n"));
  const addedByPrometheus = ["job", "instance"];
  const missing = [...alertQueries, ...dashboardQueries].flatMap((query) => {
    const metrics = query.match(/\b(codelore|process)_\w+/g) ?? [];
    assert.notEqual(metrics.length, 0, query);
    const labels = [...query.matchAll(/by \(([^)]*)\)|(\w+)=~?"/g)]
      .flatMap(([, grouped, filtered]) => (grouped ?? filtered).split(", "))
      .filter((label) => !addedByPrometheus.includes(label));
    const isIn = (metric: string) => (sample: string) =>
      sample.split(/[{ ]/)[0] === metric && labels.every((label) => new RegExp(`[{,]${label}="`).test(sample));
    return metrics.filter((metric) => !samples.some(isIn(metric))).map((metric) => `${metric}{${labels}}`);
  });
  assert.deepEqual(missing, []);
}
