// The engine's catalog, arranged for looking up what follows a dot, a colon or a call.
import type { Catalog, Member, Property, TypeInfo } from "../engine/protocol.ts";

/** Something that a script can name. */
export interface Entry {
  readonly kind: "module" | "function" | "method" | "field" | "value";
  readonly name: string;
  /** Its full name, such as "lepida.force.noise". */
  readonly title: string;
  readonly help?: string;
  readonly signature?: string;
  readonly property?: Property;
  /** The table of options that it takes. */
  readonly options?: TypeInfo;
  /** The type of its value, or of what it returns. */
  readonly type?: TypeInfo;
}

/** Returns a type's name in signatures, in lower case: "noiseforce" for "force.noise". */
function className(name: string): string {
  return name.replace(/.*:/, "").split(".").toReversed().join("").replaceAll("_", "");
}

export class ApiIndex {
  readonly #types = new Map<string, TypeInfo>();
  readonly #classes = new Map<string, TypeInfo>();
  readonly #modules = new Map<string, Map<string, Entry>>();

  constructor(catalog: Catalog) {
    for (const type of catalog.types) {
      this.#types.set(type.name, type);
      this.#classes.set(className(type.name), type);
    }
    for (const family of new Set(catalog.types.map((type) => type.family))) {
      this.#addFamily(family, catalog.types);
    }
    for (const type of catalog.types.filter((each) => each.constructible)) {
      const title = type.module
        ? `${type.module}.${type.name.replace(/.*\./, "")}`
        : `lepida.${type.name}`;
      const result = this.#resultOf(type);
      this.#add(title, { signature: " { … }", help: type.help, options: type, type: result });
    }
    for (const member of catalog.functions) {
      const options = this.#types.get(member.name);
      this.#add(`lepida.${member.name}`, {
        ...this.#describe(member),
        ...(options && { options }),
      });
    }
  }

  /** A family counts as a type, with what all its types share. */
  #addFamily(family: string, types: readonly TypeInfo[]) {
    const [first, ...rest] = types.filter((type) => type.family === family);
    if (first && !this.#types.has(family)) {
      const properties = first.properties.filter(({ name }) =>
        rest.every((type) => type.properties.some((property) => property.name === name)),
      );
      const shared = { ...first, name: family, properties, members: [] };
      this.#types.set(family, shared);
      this.#classes.set(family, shared);
    }
  }

  #resultOf(type: TypeInfo): TypeInfo | undefined {
    if (type.module === "lepida.presets") return this.#types.get("particles");
    return type.family === "options" ? this.#types.get(type.name.replace(/\..*/, "")) : type;
  }

  #describe({ signature, help }: Member): Partial<Entry> {
    const find = (pattern: RegExp) =>
      this.#classes.get(pattern.exec(signature)?.[1]?.toLowerCase() ?? "");
    return {
      signature: signature.startsWith("(") ? signature : `: ${signature}`,
      help,
      options: find(/lepida\.(\w+)Options/),
      type: find(/(?:^|\): )lepida\.(\w+)\??$/),
    };
  }

  #add(title: string, rest: Partial<Entry>) {
    const dot = title.lastIndexOf(".");
    const [parent, name] = [title.slice(0, dot), title.slice(dot + 1)];
    let entries = this.#modules.get(parent);
    if (!entries) {
      this.#modules.set(parent, (entries = new Map()));
      if (parent !== "lepida" && this.#isField(parent)) this.#add(parent, { kind: "module" });
    }
    entries.set(name, { kind: "function", name, title, ...rest });
  }

  /** Whether a module is a field of `lepida`, and not one to `require`. */
  #isField(module: string): boolean {
    return ![...this.#types.values()].some((type) => type.module === module);
  }

  module(title: string): Entry | undefined {
    return this.#modules.has(title) ? { kind: "module", name: title, title } : undefined;
  }

  type(name: string | undefined): TypeInfo | undefined {
    return this.#types.get(name ?? "");
  }

  value(type: TypeInfo | undefined): Entry | undefined {
    return type && { kind: "value", name: type.name, title: type.name, help: type.help, type };
  }

  field(property: Property, owner = ""): Entry {
    const { name, help } = property;
    const type = this.type(property.schema ?? property.family);
    return { kind: "field", name, title: owner ? `${owner}.${name}` : name, help, property, type };
  }

  options(type: TypeInfo | undefined): Entry[] {
    return type?.properties.map((property) => this.field(property, type.name)) ?? [];
  }

  /** Returns what may follow `entry.` or `entry:`. */
  members(entry: Entry | undefined, separator: string): Entry[] {
    if (entry?.kind === "module") {
      return separator === "." ? [...(this.#modules.get(entry.title)?.values() ?? [])] : [];
    }
    const type = entry?.kind === "field" || entry?.kind === "value" ? entry.type : undefined;
    if (!type) return [];
    const isCall = separator === ":";
    const members = type.members
      .filter((member) => member.signature.startsWith("(") === isCall)
      .map((member): Entry => ({
        ...this.#describe(member),
        kind: isCall ? "method" : "field",
        name: member.name,
        title: type.name + separator + member.name,
      }));
    return isCall ? members : [...this.options(type), ...members];
  }
}
