import { type ComponentType, lazy } from 'react';

const modules = import.meta.glob<{ default: ComponentType }>('./{console,pipeline,rejects}/page.tsx');

/** The pages that every project has. Each loads when it is first opened. */
export const builtInPages = [
  { name: 'pipeline', title: 'Pipeline', folder: 'pipeline', adminOnly: false },
  { name: 'rejects', title: 'Rejects', folder: 'rejects', adminOnly: true },
  { name: 'sql', title: 'SQL', folder: 'console', adminOnly: true },
].flatMap(({ folder, ...page }) => {
  const load = modules[`./${folder}/page.tsx`];
  return load ? { ...page, View: lazy(load) } : [];
});
