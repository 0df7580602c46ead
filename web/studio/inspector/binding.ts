/** How a control reports a change. Previews are followed by one `commit` or `cancel`. */
export interface Binding<T> {
  preview(value: T): void;
  commit(value: T): void;
  cancel(): void;
}

/** Returns a binding for a part of a value, given how to make the whole from that part. */
export function bindPart<Part, Whole>(
  binding: Binding<Whole>,
  whole: (part: Part) => Whole,
): Binding<Part> {
  return {
    preview: (part) => binding.preview(whole(part)),
    commit: (part) => binding.commit(whole(part)),
    cancel: () => binding.cancel(),
  };
}
