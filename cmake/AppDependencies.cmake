# The front end's libraries, declared as in Dependencies.cmake.
if(EMSCRIPTEN)
  # Only a window, its context and its input, by the configuration that SDL ships for Emscripten.
  lowdim_dependency(sdl INCLUDE include
    SOURCES src/*.c src/atomic/*.c src/cpuinfo/*.c src/events/*.c src/file/*.c src/joystick/*.c
            src/joystick/dummy/*.c src/joystick/emscripten/*.c src/loadso/dlopen/*.c
            src/locale/*.c src/locale/emscripten/*.c
            src/render/*.c src/stdlib/*.c src/thread/*.c src/thread/generic/*.c src/timer/*.c
            src/timer/unix/*.c src/video/*.c src/video/emscripten/*.c)
  target_compile_definitions(lowdim_sdl PRIVATE SDL_LEAN_AND_MEAN=1 SDL_AUDIO_DISABLED
    SDL_JOYSTICK_DISABLED SDL_RENDER_DISABLED SDL_SENSOR_DISABLED)
  target_compile_options(lowdim_sdl PRIVATE -Oz)
  target_link_options(lowdim_sdl INTERFACE -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)
elseif(WIN32 OR APPLE)
  # These systems have no SDL of their own, so the app carries the parts that it uses.
  lowdim_dependency(sdl)
  if(APPLE)
    enable_language(OBJC)  # The app's link needs it, so SDL's own folder is too deep for this.
  endif()
  block()
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # so that its options take these values
    set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
    foreach(part AUDIO HAPTIC HIDAPI JOYSTICK POWER RENDER SENSOR DIRECTX XINPUT WASAPI VULKAN
                 OPENGLES DUMMYVIDEO OFFSCREEN SHARED TEST CCACHE)
      set(SDL_${part} OFF)
    endforeach()
    add_subdirectory(${sdl_SOURCE_DIR} sdl EXCLUDE_FROM_ALL SYSTEM)
  endblock()
  target_compile_options(SDL2-static PRIVATE -w)
  target_compile_definitions(SDL2-static PRIVATE SDL_LEAN_AND_MEAN=1)
  find_package(OpenGL REQUIRED)
  target_link_libraries(lowdim_sdl INTERFACE SDL2::SDL2-static OpenGL::GL)
  target_compile_definitions(lowdim_sdl INTERFACE SDL_MAIN_HANDLED)
else()
  find_package(SDL2 2.0.18 REQUIRED CONFIG)
  set(OpenGL_GL_PREFERENCE GLVND)
  find_package(OpenGL REQUIRED)
  add_library(lowdim_sdl INTERFACE)
  target_link_libraries(lowdim_sdl INTERFACE SDL2::SDL2 OpenGL::GL)
endif()

lowdim_dependency(imgui INCLUDE . backends
  SOURCES imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp
          backends/imgui_impl_sdl2.cpp backends/imgui_impl_opengl3.cpp)
target_compile_definitions(lowdim_imgui PUBLIC IMGUI_DEFINE_MATH_OPERATORS IMGUI_DISABLE_DEBUG_TOOLS
  IMGUI_DISABLE_DEFAULT_FONT IMGUI_DISABLE_DEFAULT_SHELL_FUNCTIONS IMGUI_DISABLE_FILE_FUNCTIONS
  IMGUI_DISABLE_OBSOLETE_FUNCTIONS $<$<BOOL:${EMSCRIPTEN}>:IMGUI_IMPL_OPENGL_ES3>)
target_link_libraries(lowdim_imgui PUBLIC lowdim_sdl ${CMAKE_DL_LIBS})

# The interface waits on people, so it is built to be small and quick to compile.
if(EMSCRIPTEN)
  set(lowdim_interface_options -Oz)
else()
  set(lowdim_interface_options $<$<CONFIG:Release>:-O1>)
endif()
target_compile_options(lowdim_imgui PRIVATE ${lowdim_interface_options})
