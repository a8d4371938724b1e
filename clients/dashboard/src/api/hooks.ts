// Ties calls of the API to components.
import { useEffect, useState } from "preact/hooks";
import { call, isPassing, type RequestOf, type ResponseOf, type Route } from "./client.ts";

export interface Load<T> {
  /** While a new answer is on its way, still the last one. */
  data?: T;
  error?: Error;
  loading: boolean;
  /** Asks again. What is there stays until the answer comes. */
  reload: () => void;
  /** Asks again, and meanwhile counts as loading. */
  retry: () => void;
}

/** Runs `load` whenever `key` changes as JSON, and drops an answer that is no longer wanted. */
export function useLoad<T>(key: unknown, load: ((signal: AbortSignal) => Promise<T>) | undefined): Load<T> {
  const wanted = load && JSON.stringify(key);
  const [round, setRound] = useState(0);
  const [state, setState] = useState<{ key?: string; data?: T; error?: Error }>({});
  useEffect(() => {
    if (!load) return setState({});
    const abort = new AbortController();
    load(abort.signal).then(
      (data) => abort.signal.aborted || setState({ key: wanted, data }),
      (error: Error) => abort.signal.aborted || setState({ key: wanted, error }),
    );
    return () => abort.abort();
  }, [wanted, round]);
  const loading = state.key !== wanted;
  const reload = () => setRound((last) => last + 1);
  return {
    data: load && state.data,
    error: loading ? undefined : state.error,
    loading,
    reload,
    retry: () => {
      setState({});
      reload();
    },
  };
}

/** Asks nothing while `request` is undefined. */
export function useApi<R extends Route>(route: R, request: RequestOf<R> | undefined): Load<ResponseOf<R>> {
  return useLoad([route, request], request && ((signal) => call(route, request, { signal })));
}

/** Reloads a while after each answer, and when the page is looked at again. */
export function useRefresh(load: Load<unknown>, milliseconds: number | undefined): void {
  useEffect(() => {
    if (load.loading) return;
    const refresh = () => document.hidden || load.reload();
    const timer =
      milliseconds && (!load.error || isPassing(load.error)) ? setTimeout(refresh, milliseconds) : undefined;
    addEventListener("focus", refresh);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", refresh);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, [load.data, load.error, load.loading, milliseconds]);
}

export interface Action {
  running: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

/** The state of something that the user sets off. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ running: false });
  return {
    ...state,
    run: (work) => {
      if (state.running) return;
      setState({ running: true });
      work().then(
        () => setState({ running: false }),
        (error: Error) => setState({ running: false, error }),
      );
    },
  };
}
