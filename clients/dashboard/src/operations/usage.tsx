import { useApi, useRefresh } from "../api/hooks.ts";
import { amend, urlWith } from "../app/route.ts";
import { Choice } from "../ui/controls.tsx";
import { count } from "../ui/format.ts";
import { Card, Table } from "../ui/page.tsx";
import { Figures } from "../ui/rows.tsx";
import { Loaded } from "../ui/states.tsx";

const refreshMs = 10_000;

export function Usage({ days }: { days: string }) {
  const load = useApi("GET /usage", { days: Math.max(0, parseInt(days)) || 0 });
  useRefresh(load, refreshMs);
  const period = (
    <Choice
      label="Period"
      options={[
        ["1", "Today"],
        ["7", "7 days"],
        ["30", "30 days"],
        ["", "All"],
      ]}
      value={days}
      onChange={(days) => amend(urlWith({ days }))}
    />
  );
  return (
    <Card
      title="Usage"
      lead="Estimated tokens. The saving is against reading each answer’s cited files whole."
      actions={period}
    >
      <Loaded inline load={load}>
        {({ tools, total }) =>
          !total || tools.length === 0 ? (
            <p class="muted">
              No tool was called in this period. <code>codelore setup</code> connects your agents.
            </p>
          ) : (
            <>
              <Figures
                figures={[
                  ["Tokens saved", count(total.tokensSaved)],
                  ["Tokens returned", count(total.tokensReturned)],
                  ["Calls", count(total.calls)],
                  ["Failures", count(total.failures)],
                ]}
              />
              <Table
                label="Usage by tool"
                headings={["Tool", "#Calls", "#Failures", "#Tokens returned", "#Tokens saved"]}
                rows={tools.map(({ tool, calls, failures, tokensReturned, tokensSaved }) => [
                  <code>{tool}</code>,
                  ...[calls, failures, tokensReturned, tokensSaved].map(count),
                ])}
              />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
