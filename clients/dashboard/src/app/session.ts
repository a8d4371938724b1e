// Who is looking, and at which repository.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Access, WhoAmIResponse } from "../api/schema.ts";

export interface Session {
  me: WhoAmIResponse;
  isServer: boolean;
  /** The current repository's name. Empty if there is none. */
  repository: string;
  /** Reads the caller's repositories and rights again. */
  refresh: () => void;
  /** The same, but shows nothing of the old ones meanwhile. */
  restart: () => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = (): Session => useContext(SessionContext)!;

const levels: Access[] = ["unspecified", "read", "write", "admin"];

/** Decides only which controls are shown. The server enforces the rights. */
export function may({ me, repository }: Session, access: Access, name = repository): boolean {
  const granted = me.repositories.find((each) => each.name === name)?.access ?? "unspecified";
  return Math.max(levels.indexOf(me.everywhere), levels.indexOf(granted)) >= levels.indexOf(access);
}
