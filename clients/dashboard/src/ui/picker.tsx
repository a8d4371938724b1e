import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "./dialog.tsx";
import { Icon } from "./icon.tsx";

export interface Option {
  content: ComponentChildren;
  pick: () => void;
}

interface PickerProps {
  title: string;
  placeholder: string;
  text: string;
  onText: (text: string) => void;
  options: Option[];
  /** The options are still those of an earlier text, so Enter waits for the new ones. */
  isBehind?: boolean;
  onClose: () => void;
  /** Shown under the options. */
  children?: ComponentChildren;
}

/** A dialog in which one types, and picks from a list with the arrow keys. */
export function Picker(props: PickerProps) {
  const { options, isBehind } = props;
  const [place, setPlace] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const list = useRef<HTMLUListElement>(null);
  const active = Math.min(place, options.length - 1);
  const pick = (option?: Option) => {
    if (!option) return;
    props.onClose();
    option.pick();
  };
  useEffect(() => void list.current?.children[active]?.scrollIntoView({ block: "nearest" }), [active]);
  useEffect(() => {
    if (!isEntered || isBehind) return;
    setEntered(false);
    pick(options[active]);
  }, [isEntered, isBehind]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (step !== undefined) setPlace((active + step) % options.length || 0);
    else if (event.key === "Enter" && !event.isComposing) setEntered(true);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog bare title={props.title} onClose={props.onClose}>
      <div class="picker-input">
        <Icon name="search" />
        <input
          type="text"
          role="combobox"
          aria-label={props.title}
          aria-expanded={options.length > 0}
          aria-controls="picker-options"
          aria-activedescendant={active >= 0 ? `picker-option-${active}` : undefined}
          placeholder={props.placeholder}
          spellcheck={false}
          value={props.text}
          onInput={(event) => {
            setPlace(0);
            props.onText(event.currentTarget.value);
          }}
          onKeyDown={onKeyDown}
        />
        <kbd>Esc</kbd>
      </div>
      <ul id="picker-options" class="picker-options" role="listbox" aria-label={props.title} ref={list}>
        {options.map((option, index) => (
          <li
            key={index}
            id={`picker-option-${index}`}
            class="row"
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setPlace(index)}
            onClick={() => pick(option)}
          >
            {option.content}
          </li>
        ))}
      </ul>
      {props.children && <div class="picker-foot">{props.children}</div>}
    </Dialog>
  );
}
