const mostMeasured = 2000;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Draws on a canvas in CSS pixels, with the page's font and the theme's variables for colours. */
export class Pen {
  readonly context: CanvasRenderingContext2D;
  /** The font's size, by which everything else is measured. */
  em = 11;
  #ratio = 1;
  readonly #style: CSSStyleDeclaration;
  readonly #variables = new Map<string, string>();
  readonly #widths = new Map<string, number>();

  constructor(canvas: HTMLCanvasElement) {
    this.context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#style = getComputedStyle(canvas);
  }

  /** Starts afresh, after a change of size, theme or font. */
  reset(width: number, height: number): void {
    const { context } = this;
    this.#ratio = devicePixelRatio;
    context.canvas.width = Math.round(width * this.#ratio);
    context.canvas.height = Math.round(height * this.#ratio);
    context.setTransform(this.#ratio, 0, 0, this.#ratio, 0, 0);
    context.font = `${this.#style.fontSize} ${this.#style.fontFamily}`;
    context.textBaseline = 'middle';
    // Without the font's alternates, which would turn the x of dr5x0z into ×.
    context.textRendering = 'optimizeSpeed';
    context.lineJoin = 'round';
    this.em = Number.parseFloat(this.#style.fontSize);
    this.#variables.clear();
    this.#widths.clear();
  }

  /** The value of a CSS variable. Anything else stands for itself. */
  css(variable: string): string {
    if (!variable.startsWith('--')) return variable;
    if (!this.#variables.has(variable)) this.#variables.set(variable, this.#style.getPropertyValue(variable));
    return this.#variables.get(variable) as string;
  }

  /** Fills and strokes with this from now on. */
  ink(color: string, opacity = 1): void {
    this.context.fillStyle = this.context.strokeStyle = this.css(color);
    this.context.globalAlpha = opacity;
  }

  /** With sharp edges, and at least one pixel of the screen each way. */
  rectangle(left: number, top: number, width: number, height: number): void {
    const snap = (at: number): number => Math.round(at * this.#ratio) / this.#ratio;
    const [x, y, least] = [snap(left), snap(top), 1 / this.#ratio];
    this.context.fillRect(x, y, Math.max(snap(left + width) - x, least), Math.max(snap(top + height) - y, least));
  }

  circle(x: number, y: number, radius: number): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  text(text: string, x: number, y: number, align: CanvasTextAlign): void {
    this.context.textAlign = align;
    this.context.fillText(text, x, y);
  }

  measure(text: string): number {
    if (this.#widths.size > mostMeasured) this.#widths.clear();
    if (!this.#widths.has(text)) this.#widths.set(text, this.context.measureText(text).width);
    return this.#widths.get(text) as number;
  }

  /** Fits a text to a width by leaving out its middle, since names often differ only at their ends. */
  shorten(text: string, width: number): string {
    if (this.measure(text) <= width) return text;
    const letters = [...text];
    let kept = Math.max(1, Math.ceil((letters.length * width) / this.measure(text)));
    const cut = (): string =>
      `${letters
        .slice(0, kept >> 1)
        .join('')
        .trimEnd()}…${letters
        .slice((kept >> 1) - kept)
        .join('')
        .trimStart()}`;
    while (kept > 1 && this.measure(cut()) > width) kept--;
    return cut();
  }

  /** Nothing that `draw` does shows outside the box. */
  within({ left, top, width, height }: Box, draw: () => void): void {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    draw();
    context.restore();
  }
}
