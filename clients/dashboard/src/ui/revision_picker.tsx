import { useState } from "preact/hooks";
import { useApi } from "../api/hooks.ts";
import type { Revision } from "../api/snapshot.ts";
import { useSession } from "../app/session.ts";
import { Field, MomentInput, submitting } from "./controls.tsx";
import { ago, moment } from "./format.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Picker } from "./picker.tsx";
import { Named } from "./rows.tsx";

interface Props {
  label: string;
  value: Revision;
  /** How the server names it, once that is known. */
  resolved?: string;
  onChange: (revision: Revision) => void;
}

type Entry = [icon: IconName, name: string, detail: string, revision: Revision];

const maxEntries = 60;

function RevisionList({ label, onChange, onClose }: Props & { onClose: () => void }) {
  const { isServer } = useSession();
  const [text, setText] = useState("");
  const [at, setAt] = useState("");
  const marks = useApi("GET /refs", { prefix: "marks/" }).data?.states ?? [];
  const states = useApi("GET /history", {}).data?.entries ?? [];

  const entries: Entry[] = [
    isServer
      ? ["branch", "Latest", "The default branch", {}]
      : ["file", "Working tree", "With uncommitted edits", {}],
    ...marks.map(({ ref, revision, validFrom }): Entry => {
      const name = ref.slice("marks/".length);
      return ["flag", name, `Mark of ${revision} · ${ago(validFrom)}`, { rev: name }];
    }),
    ["branch", "HEAD", "The last commit", { rev: "HEAD" }],
    ["branch", "HEAD~1", "One commit earlier", { rev: "HEAD~1" }],
    ["branch", "HEAD~10", "Ten commits earlier", { rev: "HEAD~10" }],
    ...states.toReversed().map(({ commit, subject, author, revision, time }): Entry => {
      const short = commit.slice(0, 10);
      // Rounded up, since a date has only milliseconds and the state holds from `time` on.
      const at = new Date(Math.ceil(time / 1000)).toJSON();
      return commit
        ? [
            "branch",
            subject || revision,
            [short, author, ago(time)].filter(Boolean).join(" · "),
            { rev: short },
          ]
        : ["file", "Uncommitted edits", `${revision} · ${moment(time)}`, { at }];
    }),
  ];
  const typed = text.trim();
  const matches = entries.filter(([, name, detail]) =>
    `${name} ${detail}`.toLowerCase().includes(typed.toLowerCase()),
  );
  if (typed && matches[0]?.[1] !== typed)
    matches.unshift(["arrow", typed, "Use this branch, tag, commit or mark", { rev: typed }]);

  return (
    <Picker
      title={label}
      placeholder="A branch, tag, commit or mark"
      text={text}
      onText={setText}
      onClose={onClose}
      options={matches.slice(0, maxEntries).map(([icon, name, detail, revision]) => ({
        content: [<Icon name={icon} />, <Named name={name} detail={detail} />],
        pick: () => onChange(revision),
      }))}
    >
      <form
        class="inline-form"
        onSubmit={submitting(() => {
          onClose();
          onChange({ at });
        })}
      >
        <Field label="Or as it stood at">
          <MomentInput value={at} onChange={setAt} />
        </Field>
        <button disabled={!at}>Use this date</button>
      </form>
    </Picker>
  );
}

export function RevisionPicker(props: Props) {
  const { isServer } = useSession();
  const [isOpen, setOpen] = useState(false);
  const { rev, at } = props.value;
  const time = Date.parse(at ?? "");
  const name = rev || (at && (time ? moment(time * 1000) : at)) || (isServer ? "Latest" : "Working tree");
  return (
    <>
      <button class="revision" aria-label={`${props.label}: ${name}`} onClick={() => setOpen(true)}>
        <Icon name="branch" />
        <span>{name}</span>
        {props.resolved !== name && <span class="muted">{props.resolved?.replace(`${name}@`, "")}</span>}
        <Icon name="down" />
      </button>
      {isOpen && <RevisionList {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
