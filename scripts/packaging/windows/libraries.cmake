# The libraries that only Windows needs, for scripts/packaging/libraries/CMakeLists.txt.

# MinGW's maths runs on the x87, whose precision differs between threads, and rounds differently
# from Linux's. musl's is plain C, which the browser's build has too.
file(CONFIGURE OUTPUT ${generated}/musl_math/features.h CONTENT "#define hidden\n")
file(CONFIGURE OUTPUT ${generated}/musl_math/endian.h CONTENT "#include <features.h>\n")
file(CONFIGURE OUTPUT ${generated}/musl_math/fp_arch.h CONTENT "")
configure_file(${SOURCES}/musl/src/internal/libm.h ${generated}/musl_math/libm.h COPYONLY)
set(files __cos.c __sin.c __tan.c __*df.c __rem_pio2_large.c *_data.c)
foreach(name __rem_pio2 __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow acos
             asin atan atan2 cos exp exp2 expm1 hypot log log10 log2 pow sin sincos tan)
  list(APPEND files ${name}.c ${name}f.c)
endforeach()
add_static(musl_math musl/src/math FILES ${files} DEFINE __BYTE_ORDER=1 __LITTLE_ENDIAN=1)
target_compile_options(musl_math PRIVATE -fno-math-errno)

# Lua is a DLL, which lua.exe, lepida.exe and every C module share.
file(GLOB files ${SOURCES}/lua5.4/src/*.c)
list(FILTER files EXCLUDE REGEX "/luac?\\.c$")
add_library(lua SHARED ${files})
set_target_properties(lua PROPERTIES PREFIX "" OUTPUT_NAME lua54)
target_compile_definitions(lua PRIVATE LUA_BUILD_AS_DLL LUA_COMPAT_5_3)
target_link_libraries(lua PRIVATE musl_math)
install(TARGETS lua)
add_static(lua_interpreter lua5.4/src FILES lua.c HEADERS lua.h luaconf.h lualib.h lauxlib.h)
install_package(lua5.4 5.4 "")

# LÖVE brings LuaJIT as lua51.dll. Linking to it takes only its headers, and the names in them.
file(GLOB headers /usr/include/luajit-2.1/*.h)
set(names "")
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nLUA(LIB)?_API [^;]*" declarations "${text}")
  foreach(declaration ${declarations})
    string(REGEX MATCH "(lua(L|JIT|open)?_[a-z0-9_]+) *[()]" name "${declaration}")
    string(APPEND names "${CMAKE_MATCH_1}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT ${generated}/lua51.def CONTENT "LIBRARY lua51.dll\nEXPORTS\n${names}")
add_custom_command(OUTPUT liblua51.dll.a DEPENDS ${generated}/lua51.def
  COMMAND ${CMAKE_DLLTOOL} -d ${generated}/lua51.def -l liblua51.dll.a)
add_custom_target(lua51 ALL DEPENDS liblua51.dll.a)
install(FILES ${CMAKE_BINARY_DIR}/liblua51.dll.a DESTINATION lib)
install(FILES ${headers} /usr/include/lua5.1/compat-5.3.h /usr/include/lua5.1/compat-5.3.c
        DESTINATION include/lua5.1)
file(CONFIGURE OUTPUT ${generated}/luajit.pc CONTENT
     "Name: luajit\nDescription:\nVersion: 2.1\nCflags: -I${CMAKE_INSTALL_PREFIX}/include/lua5.1\n")
install(FILES ${generated}/luajit.pc DESTINATION lib/pkgconfig)

# GLFW is loaded on first use. Its name keeps it apart from a host's copy, of whatever version.
file(GLOB files ${SOURCES}/glfw3/src/*.c)
list(FILTER files EXCLUDE REGEX "/(cocoa|glx|linux|null|posix|wl|x11|xkb)_[^/]*$")
add_library(glfw SHARED ${files})
set_target_properties(glfw PROPERTIES PREFIX "" OUTPUT_NAME lepida-glfw)
target_compile_definitions(glfw PRIVATE _GLFW_WIN32 _GLFW_BUILD_DLL UNICODE)
install(TARGETS glfw RUNTIME DESTINATION bin)
install(DIRECTORY ${SOURCES}/glfw3/include/GLFW DESTINATION include)

if(LEPIDA_HELPERS)
  include(${CMAKE_CURRENT_LIST_DIR}/helper_libraries.cmake)
endif()
