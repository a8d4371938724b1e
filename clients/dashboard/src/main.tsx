import { render } from "preact";
import "./styles/base.css";

render(<h1>Codelore</h1>, document.getElementById("app")!);
