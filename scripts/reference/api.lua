-- What the property tables do not say: the functions and methods. generate.lua fails if this and
-- the module disagree on what there is. A signature is "(name: type, ...): type, ...".
local api = {}

---@alias lepida.reference.Entry [string, string, string] a name, a signature or a type, and help

---Functions of the module other than the constructors of records.
---@type lepida.reference.Entry[]
api.functions = {
  { "vec2", "(x: number|lepida.Vec, y?: number): lepida.Vector", "An immutable vector." },
  { "vec3", "(x: number|lepida.Vec, y?: number, z?: number): lepida.Vector",
    "From three numbers, one for all three, or a list." },
  { "vec4", "(x: number|lepida.Vec, y?: number, z?: number, w?: number): lepida.Vector",
    "The same, of four." },
  { "color", "(r: number|lepida.Rgb, g?: number, b?: number, a?: number): lepida.Color",
    "An immutable sRGB colour, from 0 to 1." },
  { "curve", "(keys: table|function, options?: table): lepida.Curve",
    "From keys `{ time, value }`, or from a function that is sampled once." },
  { "gradient", "(keys: table): lepida.Curve", "A curve of colours." },
  { "range", "(a: lepida.PerParticle, b: lepida.PerParticle): lepida.Random",
    "For each particle, a fixed random blend of the two." },
  { "choice", "(values: lepida.PerParticle[]): lepida.Random", "For each particle, one of these." },
  { "mesh.load", "(path: string): lepida.Mesh", "All the faces of an OBJ file." },
  { "mesh.new", "(data: lepida.MeshData): lepida.Mesh", "From lists." },
  { "texture.load", "(path: string): lepida.Texture", "From a PNG file." },
  { "texture.new", "(options: { width: integer, height: integer, pixels: string }): lepida.Texture",
    "From RGBA bytes, top row first." },
  { "effect.define", "(definition: lepida.EffectDefinition): lepida.EffectMaker",
    "A new kind of effect. Call the result with a table of uniforms to make one." },
  { "describe", "(subject?: any): table",
    "The fields and methods of a value or a type's name, or nil. With no argument, those names." },
  { "info", "(): lepida.Info", "How Lepida is using the machine." },
  { "now", "(): number", "Seconds on a steady wall clock." },
  { "on_edit", "(handler?: lepida.EditHandler)",
    "Calls `handler(owner, field)` after each assignment that is not a callback's." },
  { "on_warning", "(handler?: lepida.WarningHandler)",
    "Sends warnings to `handler(message)`, and not to stderr." },
}

---Methods, and fields that can only be read, by the name of their type.
---@type table<string, lepida.reference.Entry[]>
api.members = {
  scene = {
    { "time", "number", "In seconds." },
    { "add", "(node: T): T", "Returns the node." },
    { "remove", "(node: lepida.Node)", "A swarm loses its particles." },
    { "find", "(name: string): any", "The first node with this name, or nil." },
    { "nodes", "(): lepida.Node[]", "In the order that they were added." },
    { "step", "(dt: number)", "Moves on by `dt` seconds." },
    { "seek", "(time: number)", "Goes to a time from 0 to 1e9, forward or back." },
    { "replay", "()", "Computes the scene again from 0 to its time, with all edits." },
    { "at", "(time: number, callback: lepida.Callback): lepida.Cue",
      "Calls `callback(t, dt)` at the first whole step at or after the time." },
    { "on_step", "(callback: lepida.Callback): lepida.Cue",
      "Calls `callback(t, dt)` before each step." },
    { "hash", "(): string", "Digests the time and the particles; comparable within one release." },
    { "value", "(owner: lepida.Resource, field: string): any",
      "What a field comes to now, if it holds a curve." },
    { "bounds", "(): lepida.Vector?, lepida.Vector?",
      "The corners of a box around all that is visible, or nothing." },
    { "view", "(aspect?: number): lepida.Camera",
      "A new camera, with a target and no curves, that shows what the scene shows now." },
  },
  cue = {
    { "cancel", "()", "The callback is not called again. Closing the cue does the same." },
  },
  particles = {
    { "count", "integer", "Particles that are alive." },
    { "born", "integer", "Particles ever born. Ids count from 1 in order of birth." },
    { "ids", "(): integer[]", "Of the living, in order." },
    { "get", "(id: integer): lepida.Particle?", "As it is drawn, or nil if it is not alive." },
    { "set", "(id: integer, fields: lepida.SetOptions)", "Raises if it is not alive." },
    { "kill", "(id: integer)", "Does nothing if it is not alive." },
    { "emit", "(options?: lepida.EmitOptions): integer?",
      "Gives birth now. Returns the first id, or nil if none was born." },
  },
  renderer = {
    { "driver", "string", "The GL driver's name and version." },
    { "draw", "(scene: lepida.Scene, camera?: lepida.Camera)",
      "Through the scene's own camera, unless one is given." },
    { "read", "(): lepida.Texture", "The last picture, with straight alpha." },
    { "finish", "()", "Waits for the driver." },
    { "stats", "(): lepida.Stats", "Of the last frame." },
    { "vertices", "(scene: lepida.Scene, node: lepida.Node, id?: integer): "
      .. "lepida.Vector[], lepida.Vector[]",
      "The world positions and normals that the GPU computes for the mesh as given." },
    { "poll", "(wait?: number): lepida.Event[]",
      "A window's events. If there are none, it waits up to `wait` seconds for one." },
    { "swap", "(overlays?: lepida.OverlayOptions[])",
      "Shows the last picture in the window, under any [overlays](#overlay)." },
    { "ray", "(scene: lepida.Scene, x: number, y: number, camera?: lepida.Camera): "
      .. "lepida.Vector, lepida.Vector",
      "The origin and unit direction of the ray through a pixel, from the top left." },
  },
  mesh = {
    { "vertex_count", "integer", "Of the mesh as given." },
    { "triangle_count", "integer", "Of the mesh as given." },
    { "bounds", "(): lepida.Vector, lepida.Vector", "The least and the greatest corner." },
    { "data", "(): lepida.MeshData", "What `lepida.mesh.new` takes." },
    { "transformed", "(options: lepida.TransformedOptions): lepida.Mesh",
      "A moved, turned or scaled copy." },
  },
  texture = {
    { "width", "integer", "In pixels." },
    { "height", "integer", "In pixels." },
    { "pixel", "(x: integer, y: integer): integer, integer, integer, integer",
      "Red, green, blue and alpha from 0 to 255, counting from 0 at the top left." },
    { "bytes", "(): string", "RGBA, top row first." },
    { "compare",
      "(other: lepida.Texture, threshold?: integer): integer, lepida.Texture, integer?, integer?",
      "How many pixels differ, a picture of where, and the worst one. See [testing](testing.md)." },
    { "save", "(path: string)", "As a PNG, whole or not at all." },
  },
  curve = {
    { "keys", "table[]", "A copy, as the constructor takes them." },
    { "interpolation", "string", "How it gets from key to key." },
    { "wrap", "string", "What it does beyond its ends." },
  },
  range = {
    { "values", "lepida.PerParticle[]", "The two ends of a range, or all of a choice." },
  },
}

---Plain tables that functions take or return.
---@type table<string, lepida.reference.Entry[]>
api.tables = {
  Particle = {
    { "position", "lepida.Vector", "In the world." },
    { "velocity", "lepida.Vector", "In the world, with the factor over life." },
    { "forward", "lepida.Vector", "Where the mesh's +Z points." },
    { "up", "lepida.Vector", "Where the mesh's +Y points." },
    { "age", "number", "Seconds since birth." },
    { "lifetime", "number", "Seconds from birth to death." },
    { "size", "number", "With the factor over life." },
    { "color", "lepida.Color", "With the factor over life." },
    { "custom", "table<string, any>", "By name." },
  },
  MeshData = {
    { "positions", "lepida.Vec[]", "One for each vertex." },
    { "normals?", "lepida.Vec[]", "Without them, the mean of each vertex's triangles." },
    { "uvs?", "lepida.Vec[]", "With v = 0 at the bottom of the picture." },
    { "colors?", "lepida.Rgb[]", "They tint the material." },
    { "indices?", "integer[]|integer[][]",
      "From 1, three a triangle, anticlockwise from the front. Without them, 1, 2, 3 and on." },
  },
  EffectDefinition = {
    { "name", "string", "For messages." },
    { "uniforms?", "table<string, any>", "Their defaults, which also give their types." },
    { "custom?", "table<string, any>", "Per-instance data, with their neutral values." },
    { "clocks?", "table<string, any>", "For each, the terms whose sum is its rate." },
    { "reach?", "any", "Terms whose product bounds the motion. Without it nothing is culled." },
    { "crease?", "number", "The u at which the mesh must be able to fold." },
    { "vertex?", "string", "GLSL that defines `void deform(inout Vertex v)`." },
    { "fragment?", "string", "GLSL that defines `void shade(inout Surface s)`." },
    { "vertex_file?", "string", "A file, in place of `vertex`." },
    { "fragment_file?", "string", "A file, in place of `fragment`." },
  },
  Stats = {
    { "triangles", "integer", "In all passes." },
    { "shadow_triangles", "integer", "The part of those that went into shadow maps." },
    { "draw_calls", "integer", "In all passes." },
    { "drawn", "integer", "Objects and particles in the colour pass." },
    { "culled", "integer", "Those left out of it." },
    { "levels", "lepida.LevelStats[]", "What each level of detail drew, coarsest first." },
    { "cull_time", "number", "Seconds of culling, choosing levels and writing instance data." },
    { "shadow_time", "number", "Seconds, on the driver's clock." },
    { "color_time", "number", "Seconds, on the driver's clock." },
  },
  LevelStats = {
    { "triangles", "integer", "In the level's mesh. Levels with as many are counted together." },
    { "compute", "boolean", "The compute shader drew them, so they add nothing to the triangles." },
    { "drawn", "integer", "Objects and particles in the colour pass." },
    { "shadows", "integer", "The same in the shadow maps." },
  },
  Event = {
    { "type", '"close"|"key"|"button"|"move"|"leave"|"wheel"', "What happened." },
    { "name", "string", 'Of a key, such as "a" or "space"; or "left", "right" or "middle".' },
    { "down", "boolean", "The key or button was pressed, and not released." },
    { "repeated", "boolean", "The key is being held." },
    { "x", "number", "The pointer in pixels from the left, or the wheel's notches." },
    { "y", "number", "The pointer in pixels from the top, or the wheel's notches." },
  },
  Info = {
    { "threads", "integer", "That step and cull particles." },
    { "simd", "string", "The level in use." },
    { "simd_levels", "string[]", "Those that this CPU runs." },
    { "memory", "integer", "Bytes that Lepida holds, in the whole process." },
    { "allocations", "integer", "That Lepida's C has ever made, in the whole process." },
  },
}

return api
