import type { CustomLayerInterface, Map as MapLibre } from 'maplibre-gl';
import type { MarkSet } from './marks.ts';
import { shortWay, unitAt, WORLD, xOf, yOf } from './plane.ts';
import { SIZE, WORDS } from './record.ts';
import type { Radii } from './scales.ts';
import { type Shader, shaders } from './shaders.ts';
import { MARKS } from './style.ts';
import type { Tint } from './tint.ts';

/** What the marks look like in this frame. Colours are `#rrggbb`. */
export interface Look {
  radii: Radii;
  /** The values of a tint's variables. */
  colors: string[];
  scale: Tint['scale'];
  /** The border of a mark that is chosen or under the pointer, and that of the others. */
  ink: string;
  halo: string;
  hovered: number | undefined;
  /** Some mark may be chosen. */
  choosing: boolean;
}

const BYTES = WORDS * 4;
/** Up to this many marks are drawn in order of size, by a pass for each band of sizes. */
const ORDERED = 5000;

/** Draws a `MarkSet` straight from its records. A GeoJSON source would cut all rows into tiles at each change. */
export class MarksLayer implements CustomLayerInterface {
  readonly id = MARKS;
  readonly type = 'custom';
  readonly #marks: MarkSet;
  readonly #look: () => Look;
  readonly #shader: Shader;
  readonly #uniforms = new Map<string, WebGLUniformLocation | null>();
  #held: { map: MapLibre; program: WebGLProgram; array: WebGLVertexArrayObject; buffer: WebGLBuffer } | undefined;
  #capacity = 0;

  constructor(marks: MarkSet, look: () => Look) {
    this.#marks = marks;
    this.#look = look;
    this.#shader = shaders[marks.kind];
  }

  onAdd(map: MapLibre, gl: WebGL2RenderingContext): void {
    this.#held = { map, program: link(gl, this.#shader), array: gl.createVertexArray(), buffer: gl.createBuffer() };
  }

  render(gl: WebGL2RenderingContext): void {
    const marks = this.#marks;
    if (!this.#held || marks.count === 0) return;
    const { map, program, array, buffer } = this.#held;
    // biome-ignore lint/correctness/useHookAtTopLevel: a WebGL call, and no hook
    gl.useProgram(program);
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    this.#upload(gl);

    const at = (name: string): WebGLUniformLocation | null => {
      if (!this.#uniforms.has(name)) this.#uniforms.set(name, gl.getUniformLocation(program, name));
      return this.#uniforms.get(name) ?? null;
    };
    const look = this.#look();
    const { lat, lng } = map.getCenter();
    const unit = unitAt(map.getZoom());
    const density = map.getPixelRatio();
    const width = gl.drawingBufferWidth / density;
    gl.uniform2i(at('center'), shortWay(xOf(lng) % WORLD), yOf(lat));
    gl.uniform1f(at('unit'), unit);
    gl.uniform1f(at('density'), density);
    gl.uniform2f(at('viewport'), width, gl.drawingBufferHeight / density);
    gl.uniform2f(at('radii'), look.radii.least, look.radii.most);
    gl.uniform1f(at('greatest'), marks.sizes?.[1] ?? 0);
    gl.uniform2fv(at('domain'), [...(look.scale?.domain ?? [0, 1])]);
    gl.uniform1f(at('ramp'), look.scale?.power ?? 0);
    gl.uniform1f(at('hovered'), look.hovered ?? -1);
    gl.uniform3fv(at('colors'), look.colors.flatMap(channels));
    gl.uniform3fv(at('ink'), channels(look.ink));
    gl.uniform3fv(at('halo'), channels(look.halo));

    const edges = marks.size && marks.count <= ORDERED ? [0, 0.2, 0.4, 0.6, 0.8, 1.5] : [0, 1.5];
    if (look.choosing || look.hovered !== undefined) edges.push(3);
    // Far out, the world repeats. A route that starts in the next copy may reach into this one.
    const copies = Math.floor(width / (WORLD * unit) / 2 + (marks.kind === 'routes' && map.getZoom() < 8 ? 1 : 0.5));
    const { vertices } = this.#shader;
    for (let band = 1; band < edges.length; band++) {
      gl.uniform2fv(at('band'), edges.slice(band - 1, band + 1));
      // If only the point under the pointer is stressed, its pass skips the others.
      const alone = edges[band] === 3 && !look.choosing ? look.hovered : undefined;
      for (let copy = -copies; copy <= copies; copy++) {
        gl.uniform1f(at('shift'), copy * WORLD * unit);
        if (vertices) gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, vertices, marks.count);
        else gl.drawArrays(gl.POINTS, alone ?? 0, alone === undefined ? marks.count : 1);
      }
    }
    gl.bindVertexArray(null);
  }

  #upload(gl: WebGL2RenderingContext): void {
    const { ints } = this.#marks;
    const { from, to } = this.#marks.takeDirty();
    if (ints.length === this.#capacity) {
      if (from < to) gl.bufferSubData(gl.ARRAY_BUFFER, from * BYTES, ints, from * WORDS, (to - from) * WORDS);
      return;
    }
    this.#capacity = ints.length;
    gl.bufferData(gl.ARRAY_BUFFER, ints, gl.DYNAMIC_DRAW);
    gl.vertexAttribIPointer(0, SIZE, gl.INT, BYTES, 0);
    gl.vertexAttribPointer(1, WORDS - SIZE, gl.FLOAT, false, BYTES, SIZE * 4);
    for (const attribute of [0, 1]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribDivisor(attribute, this.#shader.vertices ? 1 : 0);
    }
  }
}

function link(gl: WebGL2RenderingContext, { vertex, fragment }: Shader): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex] as const, [gl.FRAGMENT_SHADER, fragment] as const]) {
    const shader = gl.createShader(type);
    if (!shader) continue;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS) || gl.isContextLost()) return program;
  const logs = gl.getAttachedShaders(program)?.map((shader) => gl.getShaderInfoLog(shader)) ?? [];
  throw new Error(`The marks cannot be drawn: ${[gl.getProgramInfoLog(program), ...logs].join(' ')}`);
}

function channels(color: string): number[] {
  // A minifier shortens #ffffff to #fff.
  const digits = color.length === 4 ? color.replace(/\w/g, '$&$&') : color;
  return [1, 3, 5].map((at) => Number.parseInt(digits.slice(at, at + 2), 16) / 255);
}
