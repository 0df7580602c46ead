// Works out what the names and tables in a script are, without running it. It follows variables,
// fields and calls, but not a function's parameters.
import type { TypeInfo } from "../engine/protocol.ts";
import type { ApiIndex, Entry } from "./api_index.ts";
import { Tokens, unquote } from "./tokens.ts";

/** Numbers are indices of tokens. */
export class Analysis {
  readonly api: ApiIndex;
  readonly tokens: Tokens;
  /** Without this, a chain such as `a = a:add(a)` would take exponential time. */
  readonly #meanings = new Map<number, Entry | undefined>();

  constructor(api: ApiIndex, text: string) {
    this.api = api;
    this.tokens = new Tokens(text);
  }

  /** Whether a token follows a dot or a colon. */
  isMember(index: number): boolean {
    return [".", ":"].includes(this.tokens.text(index - 1));
  }

  /** Returns the brace of the table in which an item would start at this token. */
  tableOfItem(index: number): number | undefined {
    const brace = this.tokens.openAfter(index - 1);
    const startsItem = ["{", ",", ";"].includes(this.tokens.text(index - 1));
    return startsItem && this.tokens.text(brace) === "{" ? brace : undefined;
  }

  /** Returns what may stand at a token that follows a dot or a colon. */
  members(index: number): Entry[] {
    return this.api.members(this.expression(index - 2), this.tokens.text(index - 1));
  }

  /** Returns the type whose options the table at a brace holds. */
  optionsOf(brace: number): TypeInfo | undefined {
    const { tokens } = this;
    const outer = tokens.openAfter(brace - 1);
    const list = this.tableOfItem(brace);
    if (tokens.text(brace - 1) === "=" || list !== undefined) {
      const holder = tokens.text((list ?? brace) - 1) === "=" ? (list ?? brace) - 2 : -1;
      const property = this.expression(holder)?.property;
      const group = list === undefined ? property : property?.item;
      return group?.kind === "group" ? this.api.type(group.schema) : undefined;
    }
    const isArgument = tokens.text(outer) === "(" && !this.#endsExpression(brace - 1);
    return this.expression(isArgument ? outer - 1 : brace - 1)?.options;
  }

  /** Returns the options that the table at a brace sets, by their tokens. */
  keysOf(brace: number): number[] {
    const keys = [];
    for (let at = brace + 1; at < (this.tokens.partner(brace) ?? this.tokens.list.length); at++) {
      if (this.tableOfItem(at) === brace && this.tokens.text(at + 1) === "=") keys.push(at);
    }
    return keys;
  }

  /** Returns the meaning of the expression, or the option's name, that ends at a token. */
  expression(last: number): Entry | undefined {
    if (!this.#meanings.has(last)) this.#meanings.set(last, this.#resolve(last));
    return this.#meanings.get(last);
  }

  /** Returns the nodes that are given a `name`, each with the brace of its options. */
  namedNodes(): Map<string, number> {
    const { tokens } = this;
    const nodes = new Map<string, number>();
    tokens.list.forEach((token, at) => {
      const name = token.text === "name" ? unquote(tokens.list[at + 2]) : undefined;
      const brace = name === undefined ? undefined : this.tableOfItem(at);
      if (name !== undefined && brace !== undefined) nodes.set(name, brace);
    });
    return nodes;
  }

  #resolve(last: number): Entry | undefined {
    const { tokens } = this;
    if (tokens.kind(last) === "name") return this.#name(last);
    const first = tokens.kind(last) === "string" ? last : tokens.partner(last);
    if (first === undefined || !this.#endsExpression(last)) return undefined;
    if (!this.#endsExpression(first - 1)) {
      return tokens.text(last) === ")" ? this.expression(last - 1) : undefined;
    }
    if (tokens.text(last) === "]") {
      const item = this.expression(first - 1)?.property?.item;
      return item && this.api.field(item);
    }
    return this.#call(first - 1, tokens.text(last) === ")" ? last - 1 : last);
  }

  #endsExpression(index: number): boolean {
    const kind = this.tokens.kind(index);
    return kind === "name" || kind === "string" || /^[\])}]$/.test(this.tokens.text(index));
  }

  #name(index: number): Entry | undefined {
    const name = this.tokens.text(index);
    const brace = this.tokens.text(index + 1) === "=" ? this.tableOfItem(index) : undefined;
    if (brace === undefined && !this.isMember(index)) return this.#variable(index);
    const entries =
      brace === undefined ? this.members(index) : this.api.options(this.optionsOf(brace));
    return entries.find((entry) => entry.name === name);
  }

  #call(callee: number, lastArgument: number): Entry | undefined {
    const text = unquote(this.tokens.list[lastArgument]) ?? "";
    if (this.tokens.text(callee) === "require") return this.api.module(text);
    const entry = this.expression(callee);
    if (entry?.title === "scene:add") return this.expression(lastArgument);
    if (entry?.title === "scene:find") {
      const brace = this.namedNodes().get(text) ?? Infinity;
      const type = brace < callee ? this.expression(brace - 1)?.type : undefined;
      return this.api.value(type ?? this.api.type("node"));
    }
    const isFunction = entry?.kind === "function" || entry?.kind === "method";
    return isFunction ? this.api.value(entry.type) : undefined;
  }

  #variable(index: number): Entry | undefined {
    const { tokens } = this;
    const name = tokens.text(index);
    for (let at = index - 1; at >= 0; at--) {
      if (tokens.text(at) !== name || this.isMember(at)) continue;
      const block = tokens.openAfter(at);
      const isInScope = tokens.text(block) !== "{" && (tokens.partner(block) ?? index) >= index;
      const value = isInScope ? this.#assignedValue(at) : undefined;
      if (value !== undefined && value < index) return this.expression(value);
    }
    return name === "scene" ? this.api.value(this.api.type(name)) : this.api.module(name);
  }

  /** If a name is a target, as in `a, b = x, y`, returns the last token of its value. */
  #assignedValue(target: number): number | undefined {
    const { tokens } = this;
    let end = target + 1;
    while (tokens.text(end) === "," && tokens.kind(end + 1) === "name") end += 2;
    if (tokens.text(end) !== "=") return undefined;
    end = this.#endOfOperand(end + 1);
    for (let at = target; tokens.text(at - 1) === ","; at -= 2) {
      if (tokens.text(end + 1) !== ",") return undefined;
      end = this.#endOfOperand(end + 2);
    }
    return end;
  }

  /** Returns the last token of an expression such as `a.b:c { d }`. */
  #endOfOperand(first: number): number {
    const { tokens } = this;
    let last = Math.max(first, tokens.partner(first) ?? first);
    for (;;) {
      if (this.isMember(last + 2) && tokens.kind(last + 2) === "name") last += 2;
      else if (tokens.kind(last + 1) === "string") last += 1;
      else if (/^[[({]$/.test(tokens.text(last + 1))) last = tokens.partner(last + 1) ?? Infinity;
      else return last;
    }
  }
}
