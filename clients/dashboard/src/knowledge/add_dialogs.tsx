// The dialogs that write knowledge.
import { useState } from "preact/hooks";
import { call, callTool } from "../api/client.ts";
import type { KnowledgeItem } from "../api/schema.ts";
import { Choice, Field, MomentInput, submitOnControlEnter, useDraft } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { bytes } from "../ui/format.ts";
import { sentenceOf } from "./note_card.tsx";

interface Props {
  onClose: () => void;
  /** Gets a sentence on what was stored. */
  onAdded: (message: string) => void;
}

const maxDocumentBytes = 20_000_000;

export function AddNote({
  about = "",
  replaces,
  onClose,
  onAdded,
}: Props & { about?: string; replaces?: KnowledgeItem }) {
  const text = useDraft(replaces && sentenceOf(replaces));
  const subjects = useDraft(replaces?.mentions.slice(0, replaces.statedMentions).join(", ") ?? about);
  const source = useDraft();
  const [validFrom, setValidFrom] = useState("");
  async function store() {
    await callTool("knowledge", {
      action: "store",
      text: text.value,
      about: subjects.value
        .split(/,\s+/)
        .map((name) => name.trim())
        .filter(Boolean),
      source: source.value || undefined,
      validFrom: validFrom || undefined,
      supersedes: replaces?.id,
    });
    onAdded(replaces ? "The note was replaced. The timeline keeps the old one." : "The note was added.");
  }
  return (
    <FormDialog
      title={replaces ? "Replace a note" : "Add a note"}
      verb={replaces ? "Replace" : "Add note"}
      onSubmit={store}
      onClose={onClose}
    >
      <Field label="Note">
        <textarea
          required
          rows={5}
          placeholder="A decision, a pitfall, a reason: what the code does not say."
          onKeyDown={submitOnControlEnter}
          {...text}
        />
      </Field>
      <Field label="About" hint="Symbols or paths, with commas between. Names in the note are linked too.">
        <input type="text" spellcheck={false} {...subjects} />
      </Field>
      <div class="pair">
        <Field label="Source" hint="Optional, such as a meeting.">
          <input type="text" {...source} />
        </Field>
        <Field label="True since" hint="Optional. The default is now.">
          <MomentInput value={validFrom} onChange={setValidFrom} />
        </Field>
      </div>
    </FormDialog>
  );
}

function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(new Error("The file could not be read."));
    reader.readAsDataURL(file);
  });
}

export function AddDocument({ onClose, onAdded }: Props) {
  const [from, setFrom] = useState("file");
  const [file, setFile] = useState<File>();
  const url = useDraft();
  const name = useDraft();
  const text = useDraft();
  async function input() {
    if (from === "url") return { url: url.value };
    const content = from === "file" ? file! : new Blob([text.value]);
    if (content.size > maxDocumentBytes)
      throw new Error(`A document can have up to ${bytes(maxDocumentBytes)}.`);
    return { content: await base64Of(content), path: from === "file" ? file!.name : name.value };
  }
  async function store() {
    const { passages, added, warnings } = await call("POST /knowledge/documents", await input());
    const outcome =
      added > 0
        ? `The document was added, in ${passages} ${passages === 1 ? "passage" : "passages"}.`
        : "That document is stored already.";
    onAdded([outcome, ...warnings].join(" "));
  }
  return (
    <FormDialog title="Add a document" verb="Add document" onSubmit={store} onClose={onClose}>
      <Choice
        label="From"
        options={[
          ["file", "File"],
          ["url", "Address"],
          ["text", "Pasted text"],
        ]}
        value={from}
        onChange={setFrom}
      />
      {from === "file" && (
        <Field
          label="File"
          hint="Markdown, text, HTML, PDF, Word or CSV. A file of the same name replaces its earlier version."
        >
          <input type="file" required onChange={(event) => setFile(event.currentTarget.files?.[0])} />
        </Field>
      )}
      {from === "url" && (
        <Field
          label="Address"
          hint="Codelore fetches it. A team server fetches only from hosts that its operator allows."
        >
          <input type="url" required placeholder="https://" {...url} />
        </Field>
      )}
      {from === "text" && (
        <>
          <Field label="Name">
            <input type="text" required placeholder="release-process.md" {...name} />
          </Field>
          <Field label="Text">
            <textarea required rows={8} {...text} />
          </Field>
        </>
      )}
    </FormDialog>
  );
}

export function Retract({ item, onClose, onAdded }: Props & { item: KnowledgeItem }) {
  const [how, setHow] = useState("ended");
  async function retract() {
    await callTool("knowledge", {
      action: "retract",
      id: item.id,
      validTo: how === "ended" ? "now" : undefined,
    });
    onAdded("It was retracted. The timeline keeps it.");
  }
  return (
    <FormDialog title="Retract" verb="Retract" isDangerous onSubmit={retract} onClose={onClose}>
      <p class="quote clamped">{sentenceOf(item)}</p>
      <Choice
        label="Why"
        options={[
          ["ended", "It is no longer true"],
          ["never", "It was never true"],
        ]}
        value={how}
        onChange={setHow}
      />
      <p class="muted">Agents stop seeing it. Its history stays in the timeline.</p>
    </FormDialog>
  );
}
