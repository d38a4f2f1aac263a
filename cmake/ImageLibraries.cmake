# The libraries behind the file formats, each with what its own build would have configured.

lowdim_dependency(zlib INCLUDE . contrib/minizip
  SOURCES adler32.c *compr*.c crc32.c deflate.c inf*.c trees.c zutil.c
          contrib/minizip/ioapi.c contrib/minizip/unzip.c contrib/minizip/zip.c)
target_compile_definitions(lowdim_zlib PRIVATE NOCRYPT NOUNCRYPT)

lowdim_dependency(png INCLUDE .
  SOURCES png.c pngerror.c pngget.c pngmem.c pngpread.c pngr*.c pngset.c pngtrans.c pngw*.c)
block()
  # The conversions and chunks that lowdim never asks for would only add to the page's download.
  set(unused "SIMPLIFIED_[A-Z_]+" "PROGRESSIVE_READ" "CONVERT_tIME" "TIME_RFC1123"
    "READ_(ALPHA_MODE|BACKGROUND|GAMMA|QUANTIZE|RGB_TO_GRAY|GRAY_TO_RGB|EXPAND_16|S[A-Z]+_16_TO_8)"
    "(READ|WRITE)_(BGR|FILLER|INVERT|INVERT_ALPHA|PACKSWAP|SHIFT|SWAP_ALPHA)"
    "(READ_|WRITE_)?(bKGD|cHRM|cICP|cLLI|hIST|mDCV|oFFs|pCAL|sBIT|sCAL|sPLT|tIME)")
  file(READ ${png_SOURCE_DIR}/scripts/pnglibconf.h.prebuilt features)
  foreach(pattern IN LISTS unused)
    string(REGEX REPLACE "#define PNG_${pattern}_SUPPORTED" "" features "${features}")
  endforeach()
  file(CONFIGURE OUTPUT png/pnglibconf.h CONTENT "${features}" @ONLY)
endblock()
target_include_directories(lowdim_png SYSTEM PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/png>)
target_compile_definitions(lowdim_png PRIVATE PNG_ARM_NEON_OPT=0)
target_link_libraries(lowdim_png PUBLIC lowdim_zlib)

set(jpeg_parts jaricom jcapimin jc*huff jcicc jcinit jcmarker jcmaster jcomapi jcparam jctrans
  jdapimin jdarith jdatadst jdatasrc jd*huff jdicc jdinput jdmarker jdmaster jdtrans jerror jfdctflt
  jmemmgr jmemnobs jpeg_nbits wrapper/j*-8)
list(TRANSFORM jpeg_parts REPLACE ".+" "src/\\0.c")
lowdim_dependency(jpeg INCLUDE src SOURCES ${jpeg_parts})
block()
  set(VERSION ${jpeg_TAG})
  set(LIBJPEG_TURBO_VERSION_NUMBER 3001000)
  set(JPEG_LIB_VERSION 62)
  set(D_ARITH_CODING_SUPPORTED ON)
  set(INLINE inline)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file(${jpeg_SOURCE_DIR}/src/${header}.in jpeg/${header})
  endforeach()

  # The copies for 12 and 16 bits would double the size. Calls to them go to the one for 8 bits
  # instead, which checks the precision and refuses.
  file(READ ${jpeg_SOURCE_DIR}/src/jpegint.h declarations)
  string(REGEX MATCHALL "j1[26]init_[a-z0-9_]+" deep_entries "${declarations}")
  list(TRANSFORM deep_entries REPLACE "^j1[26](.+)" "\\0=j\\1")
  target_compile_definitions(lowdim_jpeg PRIVATE ${deep_entries})

  # Nothing asks for a palette or for plain upsampling, or writes a progressive or lossless file.
  # These calls are never reached, and with another name their code is not linked.
  set_property(SOURCE ${jpeg_SOURCE_DIR}/src/jdmaster.c PROPERTY COMPILE_DEFINITIONS
    jinit_1pass_quantizer=jinit_upsampler jinit_2pass_quantizer=jinit_upsampler
    jinit_merged_upsampler=jinit_upsampler)
  set_property(SOURCE ${jpeg_SOURCE_DIR}/src/jcinit.c PROPERTY COMPILE_DEFINITIONS
    jinit_phuff_encoder=jinit_huff_encoder jinit_lhuff_encoder=jinit_huff_encoder
    jinit_lossless_compressor=jinit_forward_dct jinit_c_diff_controller=jinit_c_coef_controller)
endblock()
target_include_directories(lowdim_jpeg SYSTEM PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/jpeg>)
target_compile_definitions(lowdim_jpeg PRIVATE NO_GETENV NO_PUTENV)

# Our error handlers throw through these two.
foreach(library lowdim_png lowdim_jpeg)
  target_compile_options(${library} PRIVATE $<$<PLATFORM_ID:Linux,Darwin>:-fexceptions>)
endforeach()

set(tiff_parts aux close codec compress dir dirinfo dirread dirwrite dumpmode error extension fax3
  fax3sm flush hash_set jpeg lzw open packbits predict read strip swab tile version warning write zip)
if(WIN32)
  list(APPEND tiff_parts win32)
else()
  list(APPEND tiff_parts unix)
endif()
list(TRANSFORM tiff_parts REPLACE ".+" "libtiff/tif_\\0.c")
lowdim_dependency(tiff INCLUDE libtiff SOURCES ${tiff_parts})
block()
  foreach(feature CCITT JPEG LZW PACKBITS ZIP SUBIFD)
    set(${feature}_SUPPORT ON)
  endforeach()
  foreach(bits 8 16 32 64)
    set(TIFF_INT${bits}_T int${bits}_t)
    set(TIFF_UINT${bits}_T uint${bits}_t)
  endforeach()
  foreach(switch HAVE_ASSERT_H HAVE_FCNTL_H HAVE_SYS_TYPES_H HAVE_IEEEFP STRIPCHOP_DEFAULT
                 DEFAULT_EXTRASAMPLE_AS_ALPHA CHECK_JPEG_YCBCR_SUBSAMPLING)
    set(${switch} ON)
  endforeach()
  set(HAVE_UNISTD_H ${UNIX})
  set(USE_WIN32_FILEIO ${WIN32})
  set(SIZEOF_SIZE_T ${CMAKE_SIZEOF_VOID_P})
  math(EXPR pointer_bits "8 * ${CMAKE_SIZEOF_VOID_P}")
  set(TIFF_SSIZE_T int${pointer_bits}_t)
  set(HOST_BIG_ENDIAN 0)
  set(STRIP_SIZE_DEFAULT 65536)
  set(TIFF_MAX_DIR_COUNT 1048576)
  string(REPLACE v "" LIBTIFF_VERSION ${tiff_TAG})
  foreach(header tif_config.h tiffconf.h tiffvers.h)
    configure_file(${tiff_SOURCE_DIR}/libtiff/${header}.cmake.in tiff/${header})
  endforeach()
endblock()
target_include_directories(lowdim_tiff SYSTEM PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/tiff>)
target_link_libraries(lowdim_tiff PRIVATE lowdim_jpeg lowdim_zlib)

# The decoder alone. A file for another processor's vectors compiles to nothing.
set(webp_kernels alpha_processing dec filters lossless rescaler upsampling yuv)
list(TRANSFORM webp_kernels REPLACE ".+"
  "src/dsp/\\0.c;src/dsp/\\0_sse*.c;src/dsp/\\0_neon.c")
lowdim_dependency(webp INCLUDE . src
  SOURCES src/dec/*.c src/demux/demux.c src/dsp/cpu.c src/dsp/dec_clip_tables.c ${webp_kernels}
          src/utils/*.c)
target_compile_definitions(lowdim_webp PRIVATE WEBP_REDUCE_SIZE WEBP_REDUCE_CSP
  PUBLIC WEBP_EXTERN=extern)  # or it would export its symbols
