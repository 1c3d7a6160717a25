# How tremolo-engine is built for WebAssembly.

# There is only the portable path, whose hottest parts use WebAssembly's vectors.
target_compile_definitions(objects PUBLIC SIMD_WASM)

target_link_libraries(tremolo-engine PRIVATE run_without_threads)
set_target_properties(tremolo-engine PROPERTIES SUFFIX .wasm)

# The stack comes first, so that its overflow is a trap and no damage. Below 2 GB, JavaScript sees
# no address as negative.
target_link_options(tremolo-engine PRIVATE
                    LINKER:--stack-first,-z,stack-size=8388608,--max-memory=2147483648,--strip-debug)

# The folder of the npm package, to which tsc adds the scripts.
set(package ${PROJECT_BINARY_DIR}/package)
set_target_properties(tremolo-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package})
configure_file(${CMAKE_CURRENT_LIST_DIR}/package.json.in ${package}/package.json @ONLY)
foreach(file packaging/wasm/README.md packaging/wasm/example.html packaging/copyright LICENSE)
  configure_file(${file} ${package} COPYONLY)
endforeach()
# Parts of wasi-libc are linked in.
configure_file(/usr/share/doc/wasi-libc/copyright ${package}/copyright-wasi-libc COPYONLY)

file(CONFIGURE OUTPUT empty.index CONTENT "")
