# Runs tests/hashes.lua in the module for LÖVE, and compares the output with that on Linux.
set(hashes ${CMAKE_CURRENT_LIST_DIR}/../hashes.lua)
execute_process(COMMAND ${CMAKE_COMMAND} -E env LUA_CPATH_5_4=${NATIVE}/?.so lua5.4 ${hashes}
                OUTPUT_VARIABLE expected COMMAND_ERROR_IS_FATAL ANY)
# LuaJIT's own file functions do not take Unicode, so they are given only relative paths.
file(COPY ${CMAKE_CURRENT_LIST_DIR}/love_module.lua ${hashes} DESTINATION ${FOLDER})
execute_process(COMMAND ${WINE} luajit.exe love_module.lua hashes.lua WORKING_DIRECTORY ${FOLDER}
                OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\r" "" actual "${actual}")
if(NOT actual STREQUAL expected)
  message(FATAL_ERROR "Windows:\n${actual}Linux:\n${expected}")
endif()
