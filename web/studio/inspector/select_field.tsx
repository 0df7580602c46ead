import { useContext } from "preact/hooks";
import { Description } from "./context.ts";

interface SelectFieldProps {
  label: string;
  /** Undefined if nothing is chosen. */
  value: string | undefined;
  choices: readonly string[];
  onChange(choice: string): void;
}

export function SelectField({ label, value, choices, onChange }: SelectFieldProps) {
  return (
    <select
      class="choice"
      aria-label={label}
      aria-describedby={useContext(Description)}
      value={value ?? ""}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {value === undefined && (
        <option value="" disabled>
          Not set
        </option>
      )}
      {choices.map((choice) => (
        <option key={choice} value={choice}>
          {choice}
        </option>
      ))}
    </select>
  );
}
