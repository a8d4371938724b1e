// The token and the theme: what the browser keeps between visits.
import { amend, currentRoute, urlWith } from "./route.ts";
import { Store } from "./store.ts";

type Area = "localStorage" | "sessionStorage";

// Any site may put this page in a frame, where it must not be signed in unless that site has a
// token. There, and where storage is refused, settings last as long as the page.
const isFramed = window.top !== window;

function read(area: Area, key: string): string | null {
  if (isFramed) return null;
  try {
    return window[area].getItem(`codelore.${key}`);
  } catch {
    return null;
  }
}

function write(area: Area, key: string, value: string): void {
  if (isFramed) return;
  try {
    if (value) window[area].setItem(`codelore.${key}`, value);
    else window[area].removeItem(`codelore.${key}`);
  } catch {
    return;
  }
}

export const token = new Store(read("sessionStorage", "token") ?? read("localStorage", "token") ?? "");

/** Without `remember` the token lasts as long as the tab. An empty one signs out. */
export function setToken(secret: string, remember = false): void {
  write("sessionStorage", "token", secret);
  write("localStorage", "token", remember ? secret : "");
  token.set(secret);
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosenTheme = read("sessionStorage", "theme") ?? read("localStorage", "theme");
export const theme = new Store("light");

function applyTheme(): void {
  const isDark = chosenTheme ? chosenTheme === "dark" : systemIsDark.matches;
  theme.set(isDark ? "dark" : "light");
  document.documentElement.dataset.theme = theme.value;
}
systemIsDark.addEventListener("change", applyTheme);

export function toggleTheme(): void {
  chosenTheme = theme.value === "dark" ? "light" : "dark";
  write("sessionStorage", "theme", "");
  write("localStorage", "theme", chosenTheme);
  applyTheme();
}

/** Takes `token` and `theme` out of the URL, so that a copied address holds no secret. */
export function takeSettingsFromUrl(): void {
  const { params } = currentRoute();
  if (params.token) setToken(params.token);
  if (params.theme) {
    chosenTheme = params.theme;
    write("sessionStorage", "theme", chosenTheme);
  }
  applyTheme();
  if (params.token || params.theme) amend(urlWith({ token: "", theme: "" }));
}
