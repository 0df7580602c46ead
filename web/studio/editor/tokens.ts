// Splits Lua into tokens and pairs its brackets. It takes any text, since a script is usually
// incomplete where the cursor is.

export interface Token {
  readonly kind: "name" | "keyword" | "string" | "number" | "symbol" | "comment";
  readonly text: string;
  readonly from: number;
  readonly to: number;
  /** Of a string or a comment: text typed at its end would still be inside it. */
  readonly isOpen: boolean;
}

export const KEYWORDS: ReadonlySet<string> = new Set(
  (
    "and break do else elseif end false for function goto if in local nil not or repeat return " +
    "then true until while"
  ).split(" "),
);

const PATTERNS: readonly [Token["kind"], RegExp][] = [
  ["comment", /--\[(=*)\[[^]*?(?:\]\1\]|(?<open>$))/y],
  ["comment", /--.*(?<open>)/y],
  ["string", /\[(=*)\[[^]*?(?:\]\1\]|(?<open>$))/y],
  ["string", /(["'])(?:\\[^]|(?!\1)[^\\\n])*(?:\1|(?<open>))/y],
  ["number", /\.?\d(?:[eEpP][+-]|[\w.])*/y],
  ["name", /[A-Za-z_]\w*/y],
  ["symbol", /\.\.\.?|[=~<>]=|::|[^]/y],
];

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const start = /\S/g;
  for (let next = start.exec(text); next; next = start.exec(text)) {
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = next.index;
      const match = pattern.exec(text);
      if (match) {
        tokens.push({
          kind: KEYWORDS.has(match[0]) ? "keyword" : kind,
          text: match[0],
          from: next.index,
          to: pattern.lastIndex,
          isOpen: match.groups?.["open"] !== undefined,
        });
        start.lastIndex = pattern.lastIndex;
        break;
      }
    }
  }
  return tokens;
}

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
  ["function", "end"],
  ["do", "end"],
  ["if", "end"],
  ["repeat", "until"],
]);
const IS_CLOSER: ReadonlySet<string> = new Set(CLOSERS.values());

/** A text's tokens, without its comments. Blocks such as `do ... end` count as brackets. */
export class Tokens {
  readonly list: readonly Token[];
  readonly comments: readonly Token[];
  readonly #partners = new Map<number, number>();
  readonly #openAfter: number[] = [];

  constructor(text: string) {
    const all = tokenize(text);
    this.list = all.filter((token) => token.kind !== "comment");
    this.comments = all.filter((token) => token.kind === "comment");
    const open: number[] = [];
    this.list.forEach((token, index) => {
      if (CLOSERS.has(token.text)) {
        open.push(index);
      } else if (IS_CLOSER.has(token.text)) {
        const depth = open.findLastIndex((at) => CLOSERS.get(this.text(at)) === token.text);
        const opener = open[depth];
        if (opener !== undefined) {
          this.#partners.set(opener, index).set(index, opener);
          open.length = depth;
        }
      }
      this.#openAfter.push(open.at(-1) ?? -1);
    });
  }

  /** Returns "" beyond the ends. */
  text(index: number): string {
    return this.list[index]?.text ?? "";
  }

  kind(index: number): Token["kind"] | undefined {
    return this.list[index]?.kind;
  }

  /** Returns the index of the bracket that matches this one. */
  partner(index: number): number | undefined {
    return this.#partners.get(index);
  }

  /** Returns the index of the innermost bracket that is open after a token, or -1. */
  openAfter(index: number): number {
    return this.#openAfter[index] ?? -1;
  }

  /** Returns the index of the last token that starts before an offset, or -1. */
  indexBefore(offset: number): number {
    return this.list.findLastIndex((token) => token.from < offset);
  }
}

/** Returns the text between a string's quotes, with its escapes as they are. */
export function unquote(token: Token | undefined): string | undefined {
  return token?.kind === "string" ? token.text.slice(1, token.isOpen ? undefined : -1) : undefined;
}
