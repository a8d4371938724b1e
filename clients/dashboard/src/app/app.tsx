// Signs the caller in, settles the repository, and shows the view that the URL names.
import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { call, refusedToken } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { ChangesView } from "../changes/changes_view.tsx";
import { ContextView } from "../context/context_view.tsx";
import { ExploreView } from "../explore/explore_view.tsx";
import { KnowledgeView } from "../knowledge/knowledge_view.tsx";
import { OperationsView } from "../operations/operations_view.tsx";
import { QueryView } from "../query/query_view.tsx";
import { Empty, Failure, Loading } from "../ui/states.tsx";
import { Header, type Tab } from "./header.tsx";
import { amend, type Params, urlOf, urlWith, useRoute } from "./route.ts";
import { SessionContext, useSession } from "./session.ts";
import { token } from "./settings.ts";
import { SignIn } from "./sign_in.tsx";
import { useStore } from "./store.ts";

const views: (Tab & { View: ComponentType<{ params: Params }> })[] = [
  { name: "explore", title: "Explorer", icon: "graph", View: ExploreView },
  { name: "changes", title: "Changes", icon: "changes", View: ChangesView },
  { name: "knowledge", title: "Knowledge", icon: "book", View: KnowledgeView },
  { name: "context", title: "Context", icon: "spark", View: ContextView },
  { name: "query", title: "Query", icon: "terminal", View: QueryView },
  { name: "operations", title: "Operations", icon: "pulse", View: OperationsView },
];

async function identify(signal: AbortSignal) {
  const options = { signal, repo: "" };
  const [me, health] = await Promise.all([call("GET /me", {}, options), call("GET /health", {}, options)]);
  const isServer = health.mode === "server";
  const listed = isServer ? me : await call("GET /repositories", {}, options);
  return { me, isServer, names: listed.repositories.map(({ name }) => name) };
}

function CurrentView({ name, params }: { name: string; params: Params }) {
  const { repository } = useSession();
  const [error, retry] = useErrorBoundary();
  const view = views.find((each) => each.name === name);
  useEffect(() => {
    document.title = [view?.title, repository, "Codelore"].filter(Boolean).join(" · ");
  }, [view, repository]);

  if (error) return <Failure error={error} retry={retry} />;
  if (!view) {
    return (
      <Empty icon="search" title="There is no such page">
        <a href={urlOf("explore")}>Go to the explorer</a>
      </Empty>
    );
  }
  if (!repository && name !== "operations") {
    return (
      <Empty icon="repository" title="No repositories yet">
        This server has none that you may read. An administrator can add one under{" "}
        <a href={urlOf("operations")}>Operations</a>, or give you access.
      </Empty>
    );
  }
  return <view.View params={params} />;
}

function SignedIn() {
  const { view, params } = useRoute();
  const identity = useLoad("identity", identify);
  const { me, isServer = false, names = [] } = identity.data ?? {};
  const repository = (isServer && params.repo) || (names[0] ?? "");
  // Calls take their repository from the URL, so it must be there before a view asks.
  const lacksRepository = isServer && repository !== "" && !params.repo;
  useEffect(() => {
    if (lacksRepository) amend(urlWith({ repo: repository }));
  }, [lacksRepository, repository]);

  if (identity.error) return <Failure error={identity.error} retry={identity.retry} />;
  if (!me) return <Loading />;
  return (
    <SessionContext.Provider
      value={{ me, isServer, repository, refresh: identity.reload, restart: identity.retry }}
    >
      <Header tabs={views} current={view} repositories={names} />
      <main id="view" tabIndex={-1}>
        {!lacksRepository && <CurrentView key={`${repository} ${view}`} name={view} params={params} />}
      </main>
    </SessionContext.Provider>
  );
}

export function App() {
  const secret = useStore(token);
  const isRefused = useStore(refusedToken) === secret;
  return isRefused ? <SignIn hadToken={secret !== ""} /> : <SignedIn key={secret} />;
}
