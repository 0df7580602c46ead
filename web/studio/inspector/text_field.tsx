import { useContext, useState } from "preact/hooks";
import { Description } from "./context.ts";

interface TextFieldProps {
  label: string;
  value: string;
  isValid?(text: string): boolean;
  /** Called on Enter or on leaving the field, if the text is new and valid. */
  onChange(text: string): void;
}

export function TextField({ label, value, isValid = () => true, onChange }: TextFieldProps) {
  const [typed, setTyped] = useState<string>();

  function enter() {
    if (typed !== undefined && typed !== value && isValid(typed)) onChange(typed);
    setTyped(undefined);
  }

  function onKeyDown({ key }: KeyboardEvent) {
    if (key === "Enter") enter();
    if (key === "Escape") setTyped(undefined);
  }

  return (
    <input
      class="text"
      placeholder="Not set"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      aria-label={label}
      aria-describedby={useContext(Description)}
      aria-invalid={typed !== undefined && !isValid(typed)}
      value={typed ?? value}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onKeyDown={onKeyDown}
      onBlur={enter}
    />
  );
}
