import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { usePage } from './page.ts';

/** A link within the page, as in `to={{ page: 'sql', sql }}`. */
export function Link({ to, ...rest }: { to: Record<string, string> } & ComponentProps<'a'>): ReactNode {
  const { address } = usePage();
  const href = `?${new URLSearchParams(to)}`;
  const follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    address.open(href);
    scrollTo(0, 0);
  };
  return <a {...rest} href={href} onClick={follow} />;
}
