// A picture of floats, at any zoom, as it is or through a ramp of colours.
uniform highp sampler2DArray picture;  // a layer for each channel
uniform highp sampler2DArray ramp;
uniform bool use_ramp;
uniform bool logarithmic;
uniform vec2 range;       // the values at the two ends of the ramp
uniform float footprint;  // texels under one pixel of the screen

in vec2 texel;
out vec4 colour;

vec3 fetch(highp sampler2DArray from, ivec2 at) {
  ivec3 last = textureSize(from, 0) - 1;
  at = clamp(at, ivec2(0), last.xy);
  float first = texelFetch(from, ivec3(at, 0), 0).r;
  if (last.z == 0) return vec3(first);
  return vec3(first, texelFetch(from, ivec3(at, 1), 0).r, texelFetch(from, ivec3(at, 2), 0).r);
}

// The mean of what lies under the pixel. At a whole-number zoom that is exactly one texel.
vec3 covered() {
  float reach = 0.499 * min(footprint, 8.0);
  vec2 first = texel - reach;
  vec2 last = texel + reach;
  vec3 sum = vec3(0.0);
  for (float y = floor(first.y); y < last.y; ++y) {
    for (float x = floor(first.x); x < last.x; ++x) {
      vec2 overlap = min(last, vec2(x, y) + 1.0) - max(first, vec2(x, y));
      sum += overlap.x * overlap.y * fetch(picture, ivec2(x, y));
    }
  }
  return sum / ((last.x - first.x) * (last.y - first.y));
}

void main() {
  vec3 value = covered();
  vec2 ends = range;
  if (logarithmic) {
    value = log(max(value, range.x));
    ends = log(range);
  }
  value = clamp((value - ends.x) / (ends.y - ends.x), 0.0, 1.0);
  if (use_ramp) value = fetch(ramp, ivec2(value.r * float(textureSize(ramp, 0).x), 0));
  colour = vec4(value, 1.0);
}
