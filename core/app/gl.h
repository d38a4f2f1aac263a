#pragma once

// OpenGL 3.3 on the desktop, and WebGL 2 in the browser.
#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#endif
