// Builds the catalogue from the sources of the reference, in a runtime that runs no script.
import { parse } from "valibot";
import api from "../../../scripts/tools/reference/api.lua";
import types from "../../../scripts/tools/reference/catalog.lua";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Catalog } from "./protocol.ts";
import * as schemas from "./schemas.ts";

export function buildCatalog(runtime: Runtime): Catalog {
  runtime.writeFile("reference/api.lua", api);
  runtime.writeFile("reference/catalog.lua", types);
  return parse(schemas.catalog, runtime.call("lepida.studio.catalog", "build", "reference"));
}
