import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { namesIn } from '../files';
import { forgetOldContent, mainStore, removeOlder } from '../git/store';
import { adoptHomes, canWrite, homesOf, linkFiles, mainHome } from './homes';
import { allRunIds, loadRun, openRunIds } from './runs';
import { KEEP_MS } from './sessions';

const DAY_MS = 24 * 60 * 60 * 1000;

/** For hooks, which no sandbox confines: links what sandboxed commands recorded into the main home, and open runs back. */
export function joinHomes(repo: Repo, cwd: string): void {
  const main = mainHome(repo);
  for (const home of adoptHomes(repo, cwd)) {
    if (canWrite(mainStore(repo))) linkFiles(join(home, 'store', 'objects'), join(mainStore(repo), 'objects'));
    const open = openRunIds(repo);
    for (const id of namesIn(home).filter((name) => /^\d/.test(name))) {
      const justEnded = existsSync(join(home, id, 'ended'));
      if (justEnded)
        for (const path of [join(main, 'open', id), join(home, id, 'ended')]) rmSync(path, { force: true });
      if (justEnded || open.includes(id) || !existsSync(join(main, id))) linkFiles(join(home, id), join(main, id));
    }
    for (const index of ['open', 'sessions']) linkFiles(join(home, index), join(main, index));
    for (const id of open) if (!existsSync(join(home, id))) linkFiles(join(main, id), join(home, id));
  }
}

/** Briefs, logs and kept content go after 30 days, unless an open run may need them. Ledgers and undo patches stay. */
export function expireOld(repo: Repo): void {
  const stamp = join(mainStore(repo), 'expired');
  if (!existsSync(mainStore(repo)) && homesOf(repo).length === 0) return;
  if (Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS || !canWrite(mainStore(repo)))
    return;
  writeFileSync(stamp, '');
  const [open, before] = [openRunIds(repo), Date.now() - KEEP_MS];
  for (const id of allRunIds(repo).filter((each) => !open.includes(each)))
    for (const home of homesOf(repo)) removeOlder(join(home, id), before, /\.(md|log)$/);
  const began = open.map((id) => Date.parse(loadRun(repo, id).start.at) - KEEP_MS);
  forgetOldContent(repo, Math.min(before, ...began));
}
