// GLSL for each kind of mark. The map is never turned or tilted, so a place's pixel is a subtraction and a product.
import { mostColors } from '../charts/palette.ts';
import { MISSING } from './record.ts';
import { BOW, LOOP } from './route.ts';

/** How many colours a scale of amounts runs through. */
export const STOPS = 5;
/** The straight pieces of a route's curve. Its arrowhead takes two more. */
const PIECES = 20;

export interface Shader {
  vertex: string;
  fragment: string;
  /** In the strip of triangles of one mark. Without it, a mark is one point sprite. */
  vertices?: number;
}

const vertexStart = `#version 300 es
layout(location = 0) in ivec4 place;
layout(location = 1) in vec3 traits; // size, colour, chosen
uniform ivec2 center;
uniform float unit, shift, density, greatest, ramp, hovered;
uniform vec2 viewport, radii, domain, band;
uniform vec3 colors[${mostColors + 1}], ink, halo;
flat out vec3 fill, edge;
flat out float stressed;

vec2 between(ivec2 from, ivec2 to) {
  return vec2(((to.x - from.x) << 2) >> 2, to.y - from.y) * unit;
}

vec2 start() {
  return between(center, place.xy) + vec2(shift, 0);
}

float share() {
  return greatest > 0.0 ? clamp(traits.x / greatest, 0.0, 1.0) : 1.0;
}

vec3 color() {
  if (traits.y <= ${MISSING / 2}) return colors[${mostColors}];
  if (ramp == 0.0) return colors[int(traits.y)];
  float at = pow(clamp((traits.y - domain.x) / (domain.y - domain.x), 1e-9, 1.0), ramp) * ${STOPS - 1}.0;
  int stop = min(int(at), ${STOPS - 2});
  return mix(colors[stop], colors[stop + 1], at - float(stop));
}

// Each pass draws the marks whose rank is in its band. Stressed marks rank above all others.
void emit(vec2 pixel, int index, float rank) {
  stressed = max(traits.z, float(index == int(hovered)));
  fill = color();
  edge = stressed > 0.0 ? ink : halo;
  if (stressed > 0.0) rank = 2.0;
  gl_Position = rank >= band.x && rank < band.y ? vec4(pixel / viewport * vec2(2, -2), 0, 1) : vec4(2, 2, 2, 1);
}
`;

const fragmentStart = `#version 300 es
precision highp float;
uniform float density;
flat in vec3 fill, edge;
flat in float stressed;
out vec4 pixel;

// How much of this pixel lies inside a border that is this far away.
float inside(float depth) {
  return clamp(depth * density + 0.5, 0.0, 1.0);
}
`;

const points: Shader = {
  vertex: `${vertexStart}
flat out float radius, reach;
flat out vec3 gap;
void main() {
  emit(start(), gl_VertexID, 1.0 - sqrt(share()));
  radius = max(radii.x, radii.y * sqrt(share()));
  reach = radius + (traits.z > 0.0 ? 5.0 : 2.0);
  gap = halo;
  gl_PointSize = 2.0 * reach * density;
}`,
  fragment: `${fragmentStart}
flat in float radius, reach;
flat in vec3 gap;
void main() {
  float away = length(gl_PointCoord - 0.5) * 2.0 * reach;
  // A crowd of specks would be all border.
  vec4 border = stressed > 0.0
    ? vec4(mix(edge, gap, inside(reach - 2.5 - away)), 1) * inside(reach - 0.5 - away)
    : vec4(edge, 1) * inside(radius + 0.8 - away) * 0.85 * step(2.5, radius);
  pixel = mix(border, vec4(fill, 1) * max(0.88, stressed), inside(radius - away));
}`,
};

const cells: Shader = {
  vertices: 4,
  vertex: `${vertexStart}
flat out vec2 extent;
out vec2 offset;
void main() {
  vec2 size = between(place.xy, place.zw);
  // A cell stays in sight however far out the map is.
  extent = max(size / 2.0, 1.5);
  offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * extent;
  emit(start() + size / 2.0 + offset, gl_InstanceID, 0.0);
}`,
  fragment: `${fragmentStart}
flat in vec2 extent;
in vec2 offset;
void main() {
  vec2 depth = extent - abs(offset);
  float border = 1.0 - inside(min(depth.x, depth.y) - (stressed > 0.0 ? 2.0 : 0.5));
  pixel = mix(vec4(fill, 1) * 0.72, vec4(edge, 1), border * max(stressed, 0.6 * step(4.0, extent.x)));
}`,
};

const routes: Shader = {
  vertices: 2 * (PIECES + 3),
  vertex: `${vertexStart}
out float aside, width;
vec2 along(vec2 way, float t) {
  if (way == vec2(0)) return ${LOOP}.0 * vec2(sin(6.28319 * t), cos(6.28319 * t) - 1.0);
  return way * t + vec2(-way.y, way.x) * ${4 * BOW} * t * (1.0 - t);
}
void main() {
  vec2 way = between(place.xy, place.zw);
  float radius = max(radii.x, radii.y * share());
  float span = way == vec2(0) ? 6.28319 * ${LOOP}.0 : length(way);
  float head = min(6.0 + 2.5 * radius, 0.4 * span);
  int piece = gl_VertexID >> 1;
  // The line widens towards the arrowhead's base, and the strip ends in its tip.
  float gone = min(float(piece) / ${PIECES}.0, 1.0);
  float t = piece == ${PIECES + 2} ? 1.0 : gone * (1.0 - head / span);
  width = piece <= ${PIECES} ? radius * mix(0.45, 1.0, gone) : piece == ${PIECES + 1} ? radius + 0.3 * head : 0.0;
  aside = (float(gl_VertexID & 1) * 2.0 - 1.0) * (width + 1.0);
  vec2 ahead = normalize(along(way, t + 0.01) - along(way, t - 0.01));
  emit(start() + along(way, t) + vec2(-ahead.y, ahead.x) * aside, gl_InstanceID, share());
}`,
  fragment: `${fragmentStart}
in float aside, width;
void main() {
  pixel = (stressed > 0.0 ? vec4(edge, 1) : vec4(fill, 1) * 0.8) * inside(width - abs(aside));
}`,
};

export const shaders = { points, cells, routes };
