# CMake's toolchain for 64-bit Windows, with Debian's MinGW-w64.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)

# - GCC spills AVX registers with aligned moves, to a stack that Windows aligns only to 16 bytes
#   (GCC's bug 54412). The assembler makes them unaligned moves, which are as fast.
# - Bit fields must lie in files as they do on Linux.
# - MinGW's own printf knows C99's formats, and "%m".
string(JOIN " " CMAKE_C_FLAGS_INIT -Wa,-muse-unaligned-vector-move -mno-ms-bitfields
       -D__USE_MINGW_ANSI_STDIO)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libgcc -Wl,--stack,8388608")
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static-libgcc)
