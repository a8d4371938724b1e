import { render } from "preact";
import { App } from "./app/app.tsx";
import { takeSettingsFromUrl } from "./app/settings.ts";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/graph.css";
import "./styles/panel.css";
import "./styles/source.css";
import "./styles/views.css";

takeSettingsFromUrl();
addEventListener("hashchange", takeSettingsFromUrl);
render(<App />, document.getElementById("app")!);
