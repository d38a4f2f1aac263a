// Windows lets a program link only OpenGL 1.1. These are the later functions that the app calls,
// each handed on to the driver.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

namespace {

template <auto kFunction>
auto in_driver(const char* name) {
  static void* const address = reinterpret_cast<void*>(wglGetProcAddress(name));
  return reinterpret_cast<decltype(kFunction)>(address);
}

}  // namespace

#define DRIVER(function) in_driver<function>(#function)

void glActiveTexture(GLenum unit) { DRIVER(glActiveTexture)(unit); }
void glAttachShader(GLuint program, GLuint shader) { DRIVER(glAttachShader)(program, shader); }
void glBindVertexArray(GLuint array) { DRIVER(glBindVertexArray)(array); }
void glCompileShader(GLuint shader) { DRIVER(glCompileShader)(shader); }
GLuint glCreateProgram() { return DRIVER(glCreateProgram)(); }
GLuint glCreateShader(GLenum stage) { return DRIVER(glCreateShader)(stage); }
void glDeleteProgram(GLuint program) { DRIVER(glDeleteProgram)(program); }
void glDeleteShader(GLuint shader) { DRIVER(glDeleteShader)(shader); }
void glDeleteVertexArrays(GLsizei count, const GLuint* arrays) {
  DRIVER(glDeleteVertexArrays)(count, arrays);
}
void glGenVertexArrays(GLsizei count, GLuint* arrays) { DRIVER(glGenVertexArrays)(count, arrays); }
void glGetProgramInfoLog(GLuint program, GLsizei room, GLsizei* length, GLchar* log) {
  DRIVER(glGetProgramInfoLog)(program, room, length, log);
}
void glGetProgramiv(GLuint program, GLenum name, GLint* value) {
  DRIVER(glGetProgramiv)(program, name, value);
}
GLint glGetUniformLocation(GLuint program, const GLchar* name) {
  return DRIVER(glGetUniformLocation)(program, name);
}
void glLinkProgram(GLuint program) { DRIVER(glLinkProgram)(program); }
void glShaderSource(GLuint shader, GLsizei count, const GLchar* const* texts,
                    const GLint* lengths) {
  DRIVER(glShaderSource)(shader, count, texts, lengths);
}
void glTexImage3D(GLenum target, GLint level, GLint inner, GLsizei width, GLsizei height,
                  GLsizei depth, GLint border, GLenum format, GLenum type, const void* pixels) {
  DRIVER(glTexImage3D)(target, level, inner, width, height, depth, border, format, type, pixels);
}
void glUniform1f(GLint place, GLfloat x) { DRIVER(glUniform1f)(place, x); }
void glUniform1i(GLint place, GLint x) { DRIVER(glUniform1i)(place, x); }
void glUniform2f(GLint place, GLfloat x, GLfloat y) { DRIVER(glUniform2f)(place, x, y); }
void glUniform4f(GLint place, GLfloat x, GLfloat y, GLfloat z, GLfloat w) {
  DRIVER(glUniform4f)(place, x, y, z, w);
}
void glUseProgram(GLuint program) { DRIVER(glUseProgram)(program); }
