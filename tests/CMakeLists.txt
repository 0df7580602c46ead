pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(BUSTED_PROGRAM busted HINTS /usr/bin REQUIRED)
find_program(XVFB_RUN_PROGRAM xvfb-run REQUIRED)

# Specs start `lua5.4` or `luajit`, whatever they are called. A sanitized build has its own Lua.
if(NOT LEPIDA_SANITIZE)
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
  file(CREATE_LINK ${LUA_PROGRAM} ${CMAKE_BINARY_DIR}/bin/lua5.4 SYMBOLIC)
  if(TARGET module_luajit AND LUAJIT_PROGRAM)
    file(CREATE_LINK ${LUAJIT_PROGRAM} ${CMAKE_BINARY_DIR}/bin/luajit SYMBOLIC)
    set(has_luajit TRUE)
  endif()
endif()

file(GLOB core_tests CONFIGURE_DEPENDS core/*_test.c)
foreach(source ${core_tests})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE core PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

# Host programs. They do not link Lepida, but load it with `require`.
pkg_check_modules(HOST REQUIRED IMPORTED_TARGET ${LUA_MODULE_NAME} opengl egl glfw3)
add_executable(host ../scripts/examples/host/host.c host/keep_loaded.c)
foreach(name host_test conventions_test lua_states_test old_lua_test)
  add_executable(${name} host/${name}.c)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 300 ENVIRONMENT LUA_CPATH_5_4=${CMAKE_BINARY_DIR}/?.so)
endforeach()
set_tests_properties(host_test conventions_test PROPERTIES LABELS render)
add_test(NAME host_state_on_gl_3_3 COMMAND host_test ignores_and_restores_host_gl_state)
set_tests_properties(host_state_on_gl_3_3 PROPERTIES TIMEOUT 300 ENVIRONMENT
  "LUA_CPATH_5_4=${CMAKE_BINARY_DIR}/?.so;MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330")
# Their pictures are tiny, so optimising llvmpipe's shaders would take most of their time.
set_property(TEST host_test conventions_test host_state_on_gl_3_3 APPEND PROPERTY
  ENVIRONMENT GALLIVM_PERF=nopt)
set_target_properties(old_lua_test PROPERTIES ENABLE_EXPORTS ON)
add_library(static_host OBJECT host/static_host.c) # .ci/aarch64 links it
foreach(program host host_test conventions_test lua_states_test old_lua_test static_host)
  target_compile_options(${program} PRIVATE $<TARGET_PROPERTY:settings,INTERFACE_COMPILE_OPTIONS>)
  target_link_libraries(${program} PRIVATE PkgConfig::HOST PkgConfig::CMOCKA Threads::Threads m)
endforeach()

add_subdirectory(c_api)

# Libraries that imitate other machines.
foreach(name egl glfw webgl)
  add_library(stand_in_${name} MODULE stand_ins/${name}.c)
  target_include_directories(stand_in_${name} SYSTEM PRIVATE ${HOST_INCLUDE_DIRS})
  target_link_libraries(stand_in_${name} PRIVATE ${CMAKE_DL_LIBS} m)
endforeach()

# The module again, with allocations that can be made to fail.
add_library(alloc_failure MODULE alloc_failure/alloc_failure.c)
set_target_properties(alloc_failure PROPERTIES PREFIX "" OUTPUT_NAME lepida
  LIBRARY_OUTPUT_DIRECTORY alloc_failure)
target_link_libraries(alloc_failure PRIVATE bindings)
target_link_options(alloc_failure PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
if(has_luajit)
  set(folder ${CMAKE_BINARY_DIR}/luajit/tests/alloc_failure)
  add_library(alloc_failure_luajit MODULE alloc_failure/alloc_failure.c)
  set_target_properties(alloc_failure_luajit PROPERTIES PREFIX "" OUTPUT_NAME lepida
    LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_link_libraries(alloc_failure_luajit PRIVATE bindings_luajit)
  target_link_options(alloc_failure_luajit PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
  file(MAKE_DIRECTORY ${folder})
  foreach(helper ${helpers})
    file(CREATE_LINK ${CMAKE_BINARY_DIR}/${helper} ${folder}/${helper} SYMBOLIC)
  endforeach()
endif()

add_executable(obj_bench bench/obj.c)
target_compile_definitions(obj_bench PRIVATE _GNU_SOURCE)
target_link_libraries(obj_bench PRIVATE core PkgConfig::ASSIMP)

# busted reloads the module for each file, so each file runs as a separate test.
# Further arguments are passed to add_test.
function(add_spec name source lua module_folder)
  # Without -noreset the server restarts when its last client leaves, and refuses the next.
  if(name MATCHES window)
    set(launcher ${XVFB_RUN_PROGRAM} -a -s "-screen 0 1024x768x24 -noreset")
  endif()
  set(tags --exclude-tags=slow)
  if(name MATCHES ^slow_)
    set(tags --tags=slow)
  endif()
  add_test(NAME ${name} ${ARGN}
    COMMAND env -u DISPLAY -u WAYLAND_DISPLAY ${launcher} ${lua} ${BUSTED_PROGRAM} ${tags}
            --cpath=${module_folder}/?.so --lpath=./tests/?.lua ${source}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
  # A spec's folder is its label, as in `ctest -L render`.
  string(REGEX MATCH "([^/]+)/[^/]+$" _ ${source})
  set_tests_properties(${name} PROPERTIES LABELS ${CMAKE_MATCH_1} TIMEOUT 600
    ENVIRONMENT LEPIDA_BUILD=${CMAKE_BINARY_DIR}
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_BINARY_DIR}/bin)
  # These have many shaders and tiny pictures, like the host tests.
  if(source MATCHES "/(render|effects|lens|raster|interaction)/[^/]+$")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
  endif()
  if(launcher)
    # Two servers that start together would pick the same display number.
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display)
  endif()
endfunction()

# Sets `variable` to the tests of these specs, under each Lua.
function(under_each_lua variable)
  set(names ${ARGN})
  if(has_luajit)
    list(TRANSFORM ARGN PREPEND luajit_)
    list(APPEND names ${ARGN})
  endif()
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

file(GLOB specs CONFIGURE_DEPENDS spec/*/*_spec.lua)
foreach(source ${specs})
  cmake_path(GET source STEM name)
  add_spec(${name} ${source} ${LUA_PROGRAM} ${CMAKE_BINARY_DIR})
  if(has_luajit) # these run only with `ctest -C LuaJIT`: see .ci/luajit
    add_spec(luajit_${name} ${source} ${LUAJIT_PROGRAM} ${CMAKE_BINARY_DIR}/luajit
             CONFIGURATIONS LuaJIT)
  endif()
  file(STRINGS ${source} slow_tests REGEX "#slow")
  if(slow_tests) # and these only with `ctest -C Slow`
    add_spec(slow_${name} ${source} ${LUA_PROGRAM} ${CMAKE_BINARY_DIR} CONFIGURATIONS Slow)
    set_tests_properties(slow_${name} PROPERTIES COST 100)
  endif()
endforeach()

# Picking has a shader of its own, which the other drivers must run too.
set_property(TEST pick_spec APPEND PROPERTY LABELS render)

# Start the longest tests first.
under_each_lua(longest determinism_spec film_spec manual_spec export_spec)
set_tests_properties(${longest} PROPERTIES COST 100)

# The glTF validator and three.js, which check exported files.
configure_file(gltf/package.json gltf/package.json COPYONLY)
configure_file(gltf/play.mjs gltf/play.mjs COPYONLY)
add_test(NAME install_gltf_tools
  COMMAND npm install --prefer-offline --no-audit --no-fund --ignore-scripts
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/gltf)
set_tests_properties(install_gltf_tools PROPERTIES FIXTURES_SETUP gltf_tools)
under_each_lua(exports export_spec)
set_tests_properties(${exports} slow_export_spec PROPERTIES FIXTURES_REQUIRED gltf_tools)

# A locale with a decimal comma, which few machines have installed.
add_test(NAME make_locale
  COMMAND localedef -i de_DE -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
set_tests_properties(make_locale PROPERTIES FIXTURES_SETUP locale)
under_each_lua(in_locale obj_models_spec stl_spec gltf_fbx_spec)
list(APPEND in_locale obj_test)
set_tests_properties(${in_locale} PROPERTIES FIXTURES_REQUIRED locale)
set_property(TEST ${in_locale} APPEND PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
