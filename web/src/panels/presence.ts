import { type RefObject, useEffect, useLayoutEffect, useState } from 'react';

/** Widths are rounded up to this, so that a small resize asks for nothing new. */
const pixelStep = 200;
/** A panel that is only scrolled past for a moment keeps its subscription. */
const lingerMs = 1000;

/** Whether an element is on the screen or near it. */
export function useOnScreen(element: RefObject<HTMLElement | null>): boolean {
  const [onScreen, setOnScreen] = useState(false);
  useEffect(() => {
    let leaving: number | undefined;
    const notice = (entries: IntersectionObserverEntry[]): void => {
      clearTimeout(leaving);
      if (entries.at(-1)?.isIntersecting) setOnScreen(true);
      else leaving = window.setTimeout(() => setOnScreen(false), lingerMs);
    };
    const observer = new IntersectionObserver(notice, { rootMargin: '100px' });
    observer.observe(element.current as HTMLElement);
    return () => {
      clearTimeout(leaving);
      observer.disconnect();
    };
  }, [element]);
  return onScreen;
}

export function usePixels(element: RefObject<HTMLElement | null>): number {
  const [pixels, setPixels] = useState(pixelStep);
  useLayoutEffect(() => {
    const box = element.current as HTMLElement;
    const measure = (): void => setPixels(Math.max(1, Math.ceil(box.clientWidth / pixelStep)) * pixelStep);
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return pixels;
}

const remPixels = (): number => Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

/** The pixels of a rem, which grows with the window. */
export function useRem(): number {
  const [rem, setRem] = useState(remPixels);
  useEffect(() => {
    const resized = (): void => setRem(remPixels());
    addEventListener('resize', resized);
    return () => removeEventListener('resize', resized);
  }, []);
  return rem;
}
