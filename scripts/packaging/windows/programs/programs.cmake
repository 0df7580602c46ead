# lepida.exe and lua.exe, and what the DLLs need on Windows: their Lua, and a list of exports.
enable_language(RC)
set(here ${CMAKE_CURRENT_LIST_DIR})
find_library(LUA_IMPORTS lua54.dll REQUIRED)
find_library(LUAJIT_IMPORTS lua51.dll REQUIRED)
find_library(LUA_INTERPRETER lua_interpreter REQUIRED)
find_program(DLLTOOL_PROGRAM NAMES llvm-dlltool llvm-dlltool-14 REQUIRED)

# Makes a DLL export only the names that `marker` captures in a file, each after `prefix`, and those
# given as further arguments.
function(export_functions target file marker prefix)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  string(REGEX MATCHALL "\n${marker}" names "${text}")
  list(TRANSFORM names REPLACE "\n${marker}" "${prefix}\\1")
  string(JOIN "\n" names ${names} ${ARGN})
  file(CONFIGURE OUTPUT ${generated}/${target}.def CONTENT "EXPORTS\n${names}\n")
  target_sources(${target} PRIVATE ${generated}/${target}.def)
endfunction()

set(embedded "EXPORT_EMBEDDED[(]([a-z_]+)")
foreach(target module module_luajit)
  export_functions(${target} lua_bindings/module.c ${embedded} luaopen_lepida_ luaopen_lepida)
endforeach()
target_link_libraries(bindings PUBLIC ${LUA_IMPORTS})
target_link_libraries(bindings_luajit PUBLIC ${LUAJIT_IMPORTS})

export_functions(library core/include/lepida.h "LEP_API [^(]*(lep_[a-z0-9_]+)" "")
# Microsoft's linker can drop the imports of a library that GNU's tools have made.
add_custom_command(TARGET library POST_BUILD
  COMMAND ${DLLTOOL_PROGRAM} -m i386:x86-64 -D liblepida.dll -d ${generated}/library.def
          -l lepida.lib
  BYPRODUCTS lepida.lib)

foreach(helper ${helpers})
  target_sources(${helper} PRIVATE ${here}/binary_input.c)
endforeach()

if(TARGET lepida-fbx) # assimp is C++ behind its C API
  set_target_properties(lepida-fbx PROPERTIES LINKER_LANGUAGE CXX)
endif()

add_library(program_start OBJECT ${here}/start.c ${here}/resources.rc)
target_compile_options(program_start PRIVATE
  $<$<COMPILE_LANGUAGE:C>:$<TARGET_PROPERTY:settings,INTERFACE_COMPILE_OPTIONS>>)
set_source_files_properties(${here}/resources.rc PROPERTIES OBJECT_DEPENDS ${here}/manifest.xml)

add_executable(lua)
target_link_libraries(lua PRIVATE program_start ${LUA_INTERPRETER} ${LUA_IMPORTS})

add_executable(command ${here}/command.c)
target_link_libraries(command PRIVATE program_start core ${LUA_IMPORTS})
set_target_properties(command PROPERTIES OUTPUT_NAME lepida)

include(scripts/packaging/windows/install.cmake)

# For .ci/windows: the module whose allocations can be made to fail.
add_library(alloc_failure MODULE EXCLUDE_FROM_ALL tests/alloc_failure/alloc_failure.c)
set_target_properties(alloc_failure PROPERTIES PREFIX "" OUTPUT_NAME lepida
                      LIBRARY_OUTPUT_DIRECTORY alloc_failure)
export_functions(alloc_failure lua_bindings/module.c ${embedded} luaopen_lepida_ luaopen_lepida
                 luaopen_lepida_alloc_failure)
target_link_libraries(alloc_failure PRIVATE bindings)
target_link_options(alloc_failure PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
foreach(helper ${helpers})
  add_custom_command(TARGET alloc_failure POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${helper}> alloc_failure)
endforeach()
add_custom_command(TARGET alloc_failure POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_PREFIX_PATH}/bin/lepida-glfw.dll alloc_failure)
