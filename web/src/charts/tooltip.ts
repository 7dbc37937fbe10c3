export interface TooltipLine {
  color: string;
  name: string;
  value: string;
}

/** Built from nodes, since ECharts would read a string as HTML. */
export function tooltip(title: string, lines: TooltipLine[]): HTMLElement {
  const box = element('div', 'tooltip');
  box.append(element('div', 'tooltip-title', title));
  for (const { color, name, value } of lines) {
    const swatch = element('span', 'swatch');
    swatch.style.background = color;
    box.append(swatch, element('span', 'tooltip-name', name), element('span', 'tooltip-value', value));
  }
  return box;
}

function element(tag: string, className: string, textContent = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}
