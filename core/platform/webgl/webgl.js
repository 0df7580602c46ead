// Implements webgl.h, as an Emscripten library. `Module.contexts` is web/runtime/contexts.ts.
mergeInto(LibraryManager.library, {
  $WebGL__deps: ["$GL", "$stringToNewUTF8"],
  $WebGL: {
    EXTENSIONS: ["EXT_color_buffer_float", "EXT_float_blend", "EXT_clip_control"],
    HOST: 2,
    // More than the objects in the state that gpu/gl_state.c saves.
    HOST_NAMES: 256,
    selected: 0,
    handles: [],
    strings: {},
    firstHostName: 0,
    hostNamesGiven: 0,

    string: function (text) {
      return WebGL.strings[text] || (WebGL.strings[text] = stringToNewUTF8(text));
    },

    // An extension must be asked for before it works, and again after the context is restored.
    extensions: function (losses) {
      const context = GL.currentContext;
      if (context.losses !== losses) {
        context.losses = losses;
        context.extensions = WebGL.EXTENSIONS.map((name) => GLctx.getExtension(name));
      }
    },

    // Firefox gives the driver's name as the renderer's, and warns if it is asked for the extension.
    driver: function (renderer) {
      const info = renderer.startsWith("WebKit") && GLctx.getExtension("WEBGL_debug_renderer_info");
      const name = info ? String(GLctx.getParameter(info.UNMASKED_RENDERER_WEBGL)) : renderer;
      const isHidden = /^(WebKit WebGL|Mozilla)$/.test(name);
      return isHidden && Module.contexts.isSoftware() ? name + " (Software)" : name;
    },

    tableOf: function (object) {
      if (object instanceof WebGLTexture) return GL.textures;
      if (object instanceof WebGLBuffer) return GL.buffers;
      if (object instanceof WebGLFramebuffer) return GL.framebuffers;
      if (object instanceof WebGLProgram) return GL.programs;
      return object instanceof WebGLSampler ? GL.samplers : GL.vaos;
    },

    // Emscripten's tables have only the objects that it made. The host's take turns in a few slots.
    toInteger: function (value) {
      if (typeof value !== "object" || value === null) return Number(value);
      if (!WebGL.firstHostName) {
        WebGL.firstHostName = GL.counter;
        GL.counter += WebGL.HOST_NAMES;
      }
      const name = WebGL.firstHostName + (WebGL.hostNamesGiven++ % WebGL.HOST_NAMES);
      WebGL.tableOf(value)[name] = value;
      return name;
    },
  },

  lepida_webgl_select__deps: ["$WebGL"],
  lepida_webgl_select: function (context) {
    const gl = context ? Module.contexts.get(context === WebGL.HOST) : null;
    if (gl && !WebGL.handles[context]) {
      WebGL.handles[context] = GL.registerContext(gl, { majorVersion: 2 });
      delete gl.canvas.GLctxObject; // which would keep a closed runtime's objects alive
    }
    GL.makeContextCurrent(gl ? WebGL.handles[context] : 0);
    WebGL.selected = gl ? context : 0;
    return Boolean(gl);
  },

  lepida_webgl_selected__deps: ["$WebGL"],
  lepida_webgl_selected: function () {
    return WebGL.selected;
  },

  lepida_webgl_losses__deps: ["$WebGL"],
  lepida_webgl_losses: function () {
    if (!WebGL.selected || GLctx.isContextLost()) return -1;
    const losses = Module.contexts.losses(WebGL.selected === WebGL.HOST);
    WebGL.extensions(losses);
    return losses;
  },

  lepida_webgl_string__deps: ["$WebGL", "lepida_webgl_losses"],
  lepida_webgl_string: function (name) {
    if (_lepida_webgl_losses() < 0) return 0;
    const text = String(GLctx.getParameter(name));
    if (name === GLctx.VERSION) return WebGL.string("OpenGL ES 3.0 (" + text + ")");
    return WebGL.string(name === GLctx.RENDERER ? WebGL.driver(text) : text);
  },

  lepida_webgl_extension__deps: ["$WebGL"],
  lepida_webgl_extension: function (_name, index) {
    return WebGL.string(GL.currentContext.extensions[index] ? "GL_" + WebGL.EXTENSIONS[index] : "");
  },

  lepida_webgl_get_integers__deps: ["$WebGL", "lepida_webgl_losses"],
  lepida_webgl_get_integers: function (name, values) {
    const [NUM_EXTENSIONS, CLIP_ORIGIN, CLIP_DEPTH_MODE] = [0x821d, 0x935c, 0x935d];
    // These are the first to be asked of a host's context that has been restored.
    if (name === CLIP_ORIGIN || name === CLIP_DEPTH_MODE) _lepida_webgl_losses();
    const value = name === NUM_EXTENSIONS ? WebGL.EXTENSIONS.length : GLctx.getParameter(name);
    HEAP32.set(ArrayBuffer.isView(value) ? value : [WebGL.toInteger(value)], values >> 2);
  },

  lepida_webgl_get_indexed__deps: ["$WebGL"],
  lepida_webgl_get_indexed: function (name, index, value) {
    HEAP32[value >> 2] = WebGL.toInteger(GLctx.getIndexedParameter(name, index));
  },

  lepida_webgl_read_buffer: function (target, offset, size, bytes) {
    // A length of 0 would mean all the rest of the memory.
    if (size > 0) GLctx.getBufferSubData(target, offset, HEAPU8, bytes, size);
  },

  lepida_webgl_clip_control: function (origin, depth) {
    const extension = GLctx.getExtension("EXT_clip_control");
    if (extension) extension.clipControlEXT(origin, depth);
  },

  lepida_webgl_resize_canvas: function (width, height) {
    const canvas = Module.contexts.canvas;
    // Assigning even the same size would clear it.
    if (canvas && canvas.width !== width) canvas.width = width;
    if (canvas && canvas.height !== height) canvas.height = height;
    return Boolean(canvas);
  },

  lepida_webgl_canvas_size: function (size) {
    const gl = Module.contexts.get(false);
    HEAP32.set([gl.drawingBufferWidth, gl.drawingBufferHeight], size >> 2);
  },
});
