import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../api/hooks.ts";
import { IconButton, submitting } from "./controls.tsx";
import { Problem } from "./states.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. A `bare` one has no heading and no margins. */
export function Dialog({ title, onClose, children, bare }: DialogProps & { bare?: boolean }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    element.querySelector<HTMLElement>("input, textarea")?.focus();
    // Closing it hands the focus back.
    return () => element.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onCancel={submitting(onClose)}
      onPointerDown={(event) => bare && event.target === dialog.current && onClose()}
    >
      {bare ? (
        children
      ) : (
        <div class="dialog-body">
          <header>
            <h2>{title}</h2>
            <IconButton icon="close" label="Close" onClick={onClose} />
          </header>
          {children}
        </div>
      )}
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  verb: string;
  isDangerous?: boolean;
  /** If it fails, the dialog stays open with all that was typed. */
  onSubmit: () => Promise<unknown>;
}

export function FormDialog({ title, verb, isDangerous, onSubmit, onClose, children }: FormDialogProps) {
  const action = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submitting(() => action.run(() => onSubmit().then(onClose)))}>
        {children}
        <Problem error={action.error} />
        <div class="actions end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button class={isDangerous ? "danger" : "primary"} disabled={action.running}>
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
