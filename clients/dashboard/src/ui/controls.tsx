import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";

/** A form's submit handler. */
export const submitting = (run: () => void) => (event: Event) => {
  event.preventDefault();
  run();
};

/** A text area's key handler. */
export function submitOnControlEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
}

/** Binds a text control to a draft, which starts again from `value` whenever that changes. */
export function useDraft(value = "") {
  const [draft, setDraft] = useState({ of: value, text: value });
  return {
    value: draft.of === value ? draft.text : value,
    onInput: (event: Event) => setDraft({ of: value, text: (event.currentTarget as HTMLInputElement).value }),
  };
}

export function IconButton(props: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}

export function Field(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span class="label">{props.label}</span>
        {props.children}
      </label>
      {props.hint && <span class="hint">{props.hint}</span>}
    </div>
  );
}

export function Check(props: { label: string; checked: boolean; onChange: (checked: boolean) => void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

interface ChoiceProps {
  label: string;
  /** Each is a value and its name. */
  options: [string, string][];
  value: string;
  onChange: (value: string) => void;
}

export function Choice({ label, options, value, onChange }: ChoiceProps) {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map(([option, name]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </div>
  );
}

/** Shows a moment in local time. `value` is in ISO 8601, or empty for none. */
export function MomentInput(props: { label?: string; value?: string; onChange: (value: string) => void }) {
  const time = new Date(props.value ?? "");
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return (
    <input
      // Setting the value while a date is being typed would undo the typing.
      ref={(input) => {
        if (input && input !== document.activeElement) input.value = local.toJSON()?.slice(0, 16) ?? "";
      }}
      type="datetime-local"
      class={props.value ? "" : "unset"}
      max="9999-12-31T23:59"
      aria-label={props.label}
      onChange={({ currentTarget: { value } }) => {
        if (!value || value >= "1970") props.onChange(new Date(value).toJSON()?.replace(":00.000", "") ?? "");
      }}
    />
  );
}

/** A button that drops a small panel down. Esc, or a click or Tab elsewhere, closes it. */
export function Popover(props: { button: ComponentChildren; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const closeOutside = (event: Event) => root.current?.contains(event.target as Node) || setOpen(false);
    addEventListener("pointerdown", closeOutside);
    addEventListener("focusin", closeOutside);
    return () => {
      removeEventListener("pointerdown", closeOutside);
      removeEventListener("focusin", closeOutside);
    };
  }, []);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    setOpen(false);
    root.current?.querySelector("button")?.focus();
  };
  return (
    <div class="popover" ref={root} onKeyDown={onKeyDown}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {props.button}
      </button>
      {isOpen && <div class="popover-body">{props.children}</div>}
    </div>
  );
}

/** Absent where the browser keeps the clipboard from the page, as it does over plain HTTP. */
export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState<string>();
  if (!navigator.clipboard) return null;
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(text),
      () => setCopied(undefined),
    );
  return (
    <button type="button" onClick={copy}>
      <Icon name={copied === text ? "check" : "copy"} />
      {copied === text ? "Copied" : "Copy"}
    </button>
  );
}
