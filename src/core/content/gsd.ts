import { posix } from 'node:path';

const GSD_PLAN = /^((?:.*\/)?\.planning\/.*\/)(?:([^/]+)-)?PLAN\.md$/;

/** A GSD plan has no boxes. It counts as built once its summary exists, and the roadmap has a box for it, by its id. */
export function gsdProgress(plan: string): { id: string; summary: string; roadmap: string } | undefined {
  const [, folder, id = ''] = plan.match(GSD_PLAN) ?? [];
  if (!folder) return undefined;
  const top = folder.replace(/\/(?:phases|quick)\/.*/, '');
  return { id, summary: plan.replace(/PLAN\.md$/, 'SUMMARY.md'), roadmap: posix.join(top, 'ROADMAP.md') };
}

/** A run's own file, and the others in which its progress is written. */
export function progressFiles(plan: string): string[] {
  const gsd = gsdProgress(plan);
  return gsd ? [plan, gsd.summary, gsd.roadmap] : [plan];
}
