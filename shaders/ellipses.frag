// A grid of 2 × 2 covariances as ellipses. Where they would crowd, only every few are drawn.
uniform highp sampler2DArray picture;  // the layers are xx, xy and yy
uniform vec2 range;                    // y is the trace of an ellipse that fills its place
uniform float footprint;               // texels under one pixel of the screen
uniform float spacing;                 // the least between ellipses, in pixels of the screen

in vec2 texel;
out vec4 colour;

void main() {
  float group = max(1.0, ceil(spacing * footprint));
  vec2 centre = (floor(texel / group) + 0.5) * group;
  ivec2 cell = min(ivec2(centre), textureSize(picture, 0).xy - 1);
  vec3 c = vec3(texelFetch(picture, ivec3(cell, 0), 0).r, texelFetch(picture, ivec3(cell, 1), 0).r,
                texelFetch(picture, ivec3(cell, 2), 0).r) / max(range.y, 1e-30);

  float trace = max(c.x + c.z, 1e-9);
  float gap = min(length(vec2(c.x - c.z, 2.0 * c.y)), trace);  // between the eigenvalues
  float angle = 0.5 * atan(2.0 * c.y, c.x - c.z + 1e-12);
  float flatness = sqrt((trace - gap) / (trace + gap));

  // The shape is true. The size is a fourth root, so that faint places show too.
  float longest = 0.48 * group / footprint * min(pow(trace, 0.25), 1.0);
  vec2 axes = max(longest * vec2(1.0, flatness), 0.6);
  vec2 offset = (texel - centre) / footprint;
  vec2 point = mat2(cos(angle), -sin(angle), sin(angle), cos(angle)) * offset / axes;
  float outside = (length(point) - 1.0) * length(point) / max(length(point / axes), 1e-6);

  vec3 ink = mix(vec3(1.0, 0.78, 0.25), vec3(0.45, 0.72, 1.0), smoothstep(0.3, 0.75, flatness));
  colour = vec4(ink, clamp(0.5 - outside, 0.0, 1.0));
}
