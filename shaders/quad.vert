// A rectangle from four vertices and no buffer. The renderer puts the #version line before each file.
uniform vec4 corners;  // left, top, right and bottom, in clip space
uniform vec4 source;   // the same in texels

out vec2 texel;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  texel = mix(source.xy, source.zw, corner);
  gl_Position = vec4(mix(corners.xy, corners.zw, corner), 0.0, 1.0);
}
