# The module for LuaJIT, in luajit/: the bindings compiled again, on the same core.
set(LEPIDA_LUAJIT AUTO CACHE STRING "Build the module for LuaJIT: ON, OFF, or AUTO if it is found")
set(LEPIDA_LUAJIT_MODULE_DIRECTORY lib/lua/5.1 CACHE STRING
    "Folder for LuaJIT's lepida.so, within the prefix")

# A rock is for one Lua, which only its folder tells. That for LuaJIT has the module and no command.
if(LEPIDA_ROCK AND LEPIDA_MODULE_DIRECTORY MATCHES "/rocks-5\\.1/")
  set(is_luajit_rock TRUE)
  set(LEPIDA_LUAJIT ON)
  set(LEPIDA_LUAJIT_MODULE_DIRECTORY ${LEPIDA_MODULE_DIRECTORY})
elseif(LEPIDA_ROCK)
  set(LEPIDA_LUAJIT OFF)
endif()

if(NOT LEPIDA_LUAJIT)
  return()
endif()
if(NOT LEPIDA_LUAJIT STREQUAL AUTO)
  set(if_asked_for REQUIRED)
endif()
pkg_check_modules(LUAJIT ${if_asked_for} luajit>=2.1) # headers only
find_path(COMPAT53_DIRECTORY compat-5.3.h PATH_SUFFIXES lua5.1 ${if_asked_for})
find_program(LUAJIT_PROGRAM luajit)
if(NOT LUAJIT_FOUND OR NOT COMPAT53_DIRECTORY)
  return()
endif()

add_library(bindings_luajit OBJECT ${binding_sources})
target_compile_definitions(bindings_luajit PUBLIC LEPIDA_LUAJIT
  PRIVATE $<TARGET_PROPERTY:bindings,COMPILE_DEFINITIONS>)
target_include_directories(bindings_luajit PRIVATE lua_bindings)
# In this order, because the second folder may also hold the headers of Lua 5.1.
target_include_directories(bindings_luajit SYSTEM PUBLIC ${LUAJIT_INCLUDE_DIRS}
                           ${COMPAT53_DIRECTORY})
# LuaJIT raises an error by unwinding the C stack.
target_compile_options(bindings_luajit PRIVATE -funwind-tables)
target_link_libraries(bindings_luajit PUBLIC core)
target_link_options(bindings_luajit INTERFACE $<TARGET_PROPERTY:bindings,INTERFACE_LINK_OPTIONS>)

add_library(module_luajit MODULE)
set_target_properties(module_luajit PROPERTIES PREFIX "" OUTPUT_NAME lepida
  LIBRARY_OUTPUT_DIRECTORY luajit)
target_link_libraries(module_luajit PRIVATE bindings_luajit)

file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/luajit)
foreach(helper ${helpers})
  add_dependencies(module_luajit ${helper})
  file(CREATE_LINK ../${helper} ${CMAKE_BINARY_DIR}/luajit/${helper} SYMBOLIC)
endforeach()

install(TARGETS module_luajit ${helpers} DESTINATION ${LEPIDA_LUAJIT_MODULE_DIRECTORY})
# Under /usr, Debian's LuaJIT searches only the architecture's folder.
if(CMAKE_LIBRARY_ARCHITECTURE AND LEPIDA_LUAJIT_MODULE_DIRECTORY STREQUAL lib/lua/5.1)
  install(CODE "
    if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
      set(folder \"\$ENV{DESTDIR}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lua/5.1\")
      file(MAKE_DIRECTORY \"\${folder}\")
      file(CREATE_LINK ../../../lua/5.1/lepida.so \"\${folder}/lepida.so\" SYMBOLIC)
      list(APPEND CMAKE_INSTALL_MANIFEST_FILES
           /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lua/5.1/lepida.so)
    endif()")
endif()

# The `lepida` command, run by LuaJIT.
if(LUAJIT_PROGRAM)
  block()
    set(LUA_PROGRAM ${LUAJIT_PROGRAM})
    set(MODULE_DIRECTORY ${CMAKE_BINARY_DIR}/luajit)
    configure_file(scripts/packaging/lepida.in ${CMAKE_BINARY_DIR}/luajit/lepida @ONLY)
  endblock()
endif()
