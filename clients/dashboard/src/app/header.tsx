import { useEffect, useState } from "preact/hooks";
import { nodeUrl } from "../explore/places.ts";
import { SymbolSearch } from "../explore/symbol_search.tsx";
import { IconButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";
import { go, urlOf } from "./route.ts";
import { useSession } from "./session.ts";
import { setToken, theme, toggleTheme, token } from "./settings.ts";
import { useStore } from "./store.ts";

export interface Tab {
  name: string;
  title: string;
  icon: IconName;
}

const shortcuts = [
  ["/", "Search symbols and files"],
  ["← ↑ → ↓", "Move between the nodes of a graph"],
  ["Enter", "Open the node"],
  ["Backspace", "Go up to the folder or file around it"],
  ["Esc", "Clear the selection, or close a dialog"],
  ["+ − 0", "Zoom in, zoom out, fit the graph"],
  ["Ctrl Enter", "Run a query or a preview"],
  ["?", "Show this list"],
];

function RepositoryPicker({ names, view }: { names: string[]; view: string }) {
  const { isServer, repository } = useSession();
  if (!repository) return null;
  if (!isServer) return <span class="repository">{repository}</span>;
  return (
    <select
      class="repository"
      aria-label="Repository"
      value={repository}
      onChange={(event) => go(urlOf(view, { repo: event.currentTarget.value }))}
    >
      {[...new Set([...names, repository])].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Header(props: { tabs: Tab[]; current: string; repositories: string[] }) {
  const { me, isServer, repository } = useSession();
  const isDark = useStore(theme) === "dark";
  const [dialog, setDialog] = useState<"search" | "keys">();
  const close = () => setDialog(undefined);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).closest("input, textarea, select, dialog");
      const isCommand = event.ctrlKey || event.metaKey;
      if (isCommand ? event.key === "k" : !isTyping && event.key === "/") setDialog("search");
      else if (!isTyping && event.key === "?") setDialog("keys");
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <header class="header">
      <button class="skip" onClick={() => document.getElementById("view")?.focus()}>
        Skip to the view
      </button>
      <a class="brand" href={urlOf("explore")} aria-label="Codelore">
        <img src="icon.svg" alt="" width={24} height={24} />
        <span>Codelore</span>
      </a>
      <RepositoryPicker names={props.repositories} view={props.current} />
      <nav aria-label="Views">
        {props.tabs.map(({ name, title, icon }) => (
          <a key={name} href={urlOf(name)} title={title} aria-current={name === props.current && "page"}>
            <Icon name={icon} />
            <span>{title}</span>
          </a>
        ))}
      </nav>
      {repository && (
        <button class="search-button" aria-label="Search code" onClick={() => setDialog("search")}>
          <Icon name="search" />
          <span>Search code</span>
          <kbd>/</kbd>
        </button>
      )}
      <div class="tools">
        <IconButton icon="keyboard" label="Keyboard shortcuts" onClick={() => setDialog("keys")} />
        <IconButton
          icon={isDark ? "sun" : "moon"}
          label={isDark ? "Light theme" : "Dark theme"}
          onClick={toggleTheme}
        />
        {isServer && token.value && (
          <IconButton icon="leave" label={`Sign out ${me.principal}`} onClick={() => setToken("")} />
        )}
      </div>
      {dialog === "search" && repository && (
        <SymbolSearch title="Search code" onPick={(node) => go(nodeUrl(node))} onClose={close} />
      )}
      {dialog === "keys" && (
        <Dialog title="Keyboard shortcuts" onClose={close}>
          <dl class="shortcuts">
            {shortcuts.map(([keys, meaning]) => (
              <div key={keys}>
                <dt>
                  {keys.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </header>
  );
}
