# Checks that LIBRARY exports just what HEADER declares, that the objects in TESTS call all of that,
# and that the library has a soname and no Lua.
function(require_same description actual expected)
  list(REMOVE_DUPLICATES actual)
  list(SORT actual)
  list(SORT expected)
  if(NOT actual STREQUAL expected)
    message(SEND_ERROR "${description}\n  ${actual}\nbut the header declares\n  ${expected}")
  endif()
endfunction()

file(READ ${HEADER} text)
string(REGEX MATCHALL "\nLEP_API [^(]+" declared "${text}")
list(TRANSFORM declared REPLACE ".*[ *]" "")

execute_process(COMMAND ${NM} -D --defined-only --format=posix ${LIBRARY} OUTPUT_VARIABLE text
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${text}")
list(TRANSFORM exported REPLACE " .*" "")
list(FILTER exported EXCLUDE REGEX "^__odr_asan")
require_same("The library exports" "${exported}" "${declared}")

execute_process(COMMAND ${NM} --undefined-only ${TESTS} OUTPUT_VARIABLE text
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " lep_[a-z_0-9]+" called "${text}")
list(TRANSFORM called STRIP)
require_same("The tests call" "${called}" "${declared}")

execute_process(COMMAND ${OBJDUMP} -p -T ${LIBRARY} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
if(NOT text MATCHES "SONAME +liblepida\\.so\\.[0-9]+\n")
  message(SEND_ERROR "The library has no soname")
endif()
file(STRINGS ${LIBRARY} scripts REGEX "^scripts/.*\\.lua$")
if(scripts OR text MATCHES "liblua| lua(L|open)?_")
  message(SEND_ERROR "The library has Lua in it: ${CMAKE_MATCH_0} ${scripts}")
endif()
