import { useState } from "preact/hooks";
import { ApiError, call, refusedToken } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { Check, Field, submitting } from "../ui/controls.tsx";
import { Problem } from "../ui/states.tsx";
import { setToken } from "./settings.ts";

export function SignIn({ hadToken }: { hadToken: boolean }) {
  const [typed, setTyped] = useState("");
  const [remember, setRemember] = useState(false);
  const action = useAction();

  async function signIn() {
    const secret = typed.trim();
    if (!/^[\x21-\x7e]+$/.test(secret)) {
      throw new ApiError("UNAUTHENTICATED", "That is not a token. Paste it whole, with nothing around it.");
    }
    await call("GET /me", {}, { secret, repo: "" });
    setToken(secret, remember);
    refusedToken.set(undefined);
  }

  return (
    <main class="sign-in">
      <form class="card" onSubmit={submitting(() => action.run(signIn))}>
        <img src="icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Codelore</h1>
        <p class="muted">
          {hadToken
            ? "Your token has expired or was revoked. Paste a new one to go on where you were."
            : "Paste your access token to see your team’s code and knowledge."}
        </p>
        <Field label="Access token">
          <input
            type="password"
            autofocus
            required
            autocomplete="off"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </Field>
        <Check label="Stay signed in on this browser" checked={remember} onChange={setRemember} />
        <Problem error={action.error} />
        <button class="primary" disabled={action.running}>
          Sign in
        </button>
        <p class="muted small">
          An administrator makes tokens with <code>codelore token create</code>. On your own machine, open the
          address that <code>codelore ui</code> prints.
        </p>
      </form>
    </main>
  );
}
