import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Fields } from "../lib/fields";
import { setQuery, useQuery } from "../lib/router";
import { Icon } from "./Icon";

interface InputProps {
  label: string;
  name: string;
  initial?: string | number;
  hint?: string;
  placeholder?: string;
  required?: boolean;
  type?: "text" | "number" | "password" | "datetime-local" | "file" | "url";
  /** Makes it a text area of so many rows. */
  rows?: number;
  /** Makes it a menu of values and their labels. */
  options?: Record<string, string>;
  autocomplete?: string;
  pattern?: string;
}

/** Without a bound, a browser takes years of six digits, which neither Date nor the API reads. */
const lastTime = "9999-12-30T23:59:59";

/** A labelled control that keeps what is typed while the page refreshes around it. */
export function Input({ label, initial, hint, type = "text", rows, options, pattern, autocomplete = "off", ...rest }: InputProps) {
  const id = useId();
  const [first] = useState(String(initial ?? ""));
  const kind = type as "text"; // Preact's types take one kind of input at a time
  const common = { ...rest, id, autocomplete, spellcheck: false, "aria-describedby": hint && `${id}-hint` };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? (
        <select {...common}>
          {Object.entries(options).map(([value, text]) => <option key={value} value={value} selected={value === first}>{text}</option>)}
        </select>
      ) : rows ? (
        <textarea {...common} rows={rows} defaultValue={first} />
      ) : (
        <input {...common} type={kind} step={1} max={type === "datetime-local" ? lastTime : undefined} pattern={pattern} defaultValue={first} />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Checkbox({ label, name, initial, hint }: { label: string; name: string; initial?: boolean; hint?: string }) {
  return (
    <label class="checkbox">
      <input type="checkbox" name={name} defaultChecked={initial} />
      <span>{label} {hint && <small>{hint}</small>}</span>
    </label>
  );
}

interface SegmentsProps<T> {
  label: string;
  value: T;
  options: [T, string][];
  onChange: (value: T) => void;
}

export function Segments<T extends string>({ label, value, options, onChange }: SegmentsProps<T>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>{text}</button>
      ))}
    </div>
  );
}

/** Keeps the view's search parameter equal to what is typed. */
export function SearchBox({ label }: { label: string }) {
  const search = useQuery("search") ?? "";
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    if (input.current && input.current.value.trim() !== search) input.current.value = search;
  }, [search]);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);
  const onInput = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setQuery({ search: input.current?.value.trim() }), 120);
  };
  return (
    <div class="search">
      <Icon name="search" />
      <input ref={input} type="search" aria-label={label} placeholder={label} spellcheck={false} onInput={onInput} />
    </div>
  );
}

/** Runs a form's action once at a time, and keeps its error for display. */
export function useSubmit(action: (fields: Fields) => Promise<void>) {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    if (state.busy) return;
    setState({ busy: true });
    action(new Fields(event.target as HTMLFormElement)).then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error }),
    );
  };
  return { ...state, onSubmit };
}

export function Row({ children }: { children: ComponentChildren }) {
  return <div class="field-row">{children}</div>;
}
