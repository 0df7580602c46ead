# Links lepida.wasm and its loader, lepida.mjs.
find_file(DKJSON_FILE dkjson.lua PATHS /usr/share/lua/5.4 REQUIRED)
add_custom_command(
  OUTPUT ${generated}/embedded_dkjson.c
  COMMAND ${LUA_PROGRAM} ${PROJECT_SOURCE_DIR}/scripts/tools/embed.lua
          ${generated}/embedded_dkjson.c lepida_embedded_dkjson ${DKJSON_FILE}
  DEPENDS ${DKJSON_FILE}
  VERBATIM)

add_executable(runtime ${CMAKE_CURRENT_LIST_DIR}/runtime.c ${CMAKE_CURRENT_LIST_DIR}/values.c
               ${generated}/embedded_dkjson.c)
target_link_libraries(runtime PRIVATE bindings ${LUA_LINK_LIBRARIES})
set(webgl ${PROJECT_SOURCE_DIR}/core/platform/webgl/webgl.js)
set_target_properties(runtime PROPERTIES OUTPUT_NAME lepida SUFFIX .mjs LINK_DEPENDS ${webgl})

# At -O2 and above, Binaryen would take longer than all the compiling.
set(LEPIDA_WEB_LINK_FLAGS -O1 CACHE STRING "How emcc optimises; --profiling-funcs keeps names")
target_link_options(runtime PRIVATE --js-library=${webgl} ${LEPIDA_WEB_LINK_FLAGS} --no-entry
  -sENVIRONMENT=web,worker -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0
  -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0 -sSUPPORT_LONGJMP=wasm -sWASM_BIGINT
  -sEXPORTED_RUNTIME_METHODS=FS -sFORCE_FILESYSTEM
  -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile,print,printErr,stdin
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0
  # Up to 2 GB, every address is positive in JavaScript. After that, malloc returns NULL.
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB -sMAXIMUM_MEMORY=2GB -sTOTAL_STACK=8MB)
