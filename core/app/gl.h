#pragma once

// OpenGL 3.3 on the desktop, and WebGL 2 in the browser.
#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#elifdef _WIN32
// SDL's header would have every function imported from opengl32.dll, which has only OpenGL 1.1.
#define GL_GLEXT_PROTOTYPES
#define WIN32_LEAN_AND_MEAN
#include <GL/gl.h>
#include <GL/glext.h>
#else
#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#endif
