# Gives the program the headers of a library that pkg_check_modules has found, and its path as
# PREFIX_PATH, but does not link it: see app/io/lazy_library.h.
function(use_lazy_library prefix)
  list(GET ${prefix}_LINK_LIBRARIES 0 library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} --private-headers ${library} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +(([^\n]+)\\.so\\.([^\n]+))")
    message(FATAL_ERROR "${library} is not a shared library with a version")
  endif()
  get_filename_component(folder ${library} DIRECTORY)
  target_compile_definitions(tremolo PRIVATE ${prefix}_PATH="${folder}/${CMAKE_MATCH_1}")
  target_include_directories(tremolo SYSTEM PRIVATE ${${prefix}_INCLUDE_DIRS})
  # Debian names a library's package after its soname.
  set(lazy_packages ${lazy_packages} ${CMAKE_MATCH_2}${CMAKE_MATCH_3} PARENT_SCOPE)
endfunction()
