import { type ComponentType, lazy } from 'react';

const modules = import.meta.glob<{ default: ComponentType }>('./{console,pipeline,rejects}/page.tsx');

/** The pages that every project has. Each loads when it is first opened. */
export const builtInPages = [
  { name: 'pipeline', title: 'Pipeline', folder: 'pipeline' },
  { name: 'rejects', title: 'Rejects', folder: 'rejects' },
  { name: 'sql', title: 'SQL', folder: 'console' },
].flatMap(({ folder, ...page }) => {
  const load = modules[`./${folder}/page.tsx`];
  return load ? { ...page, View: lazy(load) } : [];
});
