// The state of the repositories, their indexes and the services, and what they are used for.
import { useApi, useRefresh } from "../api/hooks.ts";
import type { Params } from "../app/route.ts";
import { useSession } from "../app/session.ts";
import { Page } from "../ui/page.tsx";
import { Problem } from "../ui/states.tsx";
import { IndexCards } from "./index_cards.tsx";
import { Repositories } from "./repositories.tsx";
import { Usage } from "./usage.tsx";

const healthRefreshMs = 5000;

function Services() {
  const load = useApi("GET /health", {});
  useRefresh(load, healthRefreshMs);
  return (
    <>
      <Problem error={load.error} />
      <ul class="services" aria-label="Services">
        {load.data?.services.map(({ name, healthy, message }) => (
          <li key={name} class="card">
            <span class={`key tone-${healthy ? "added" : "removed"}`}>
              <strong>{name}</strong>
            </span>
            <span class="muted">{healthy ? "Healthy" : message || "Not available"}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

export function OperationsView({ params }: { params: Params }) {
  const { isServer, repository, me } = useSession();
  return (
    <Page
      title="Operations"
      lead={isServer ? `Team server · signed in as ${me.principal}` : "Codelore on this machine"}
    >
      <Services />
      {isServer && <Repositories />}
      {repository && <IndexCards />}
      {repository && <Usage days={params.days ?? ""} />}
    </Page>
  );
}
