import { afterEach, vi } from 'vitest';
import { changeBetween } from '../../src/system/git/changes.ts';
import { findRepo } from '../../src/system/git/repo.ts';
import { takeSnapshot } from '../../src/system/git/snapshot.ts';
import { makeProject, projectAt } from '../support/project.mjs';

afterEach(() => vi.unstubAllEnvs());

export const NOT_CODE = { pathspecs: [':(glob).pawl/**'], byproducts: new Set() };

/** A repository whose marks are taken in this process. */
export function marked(files = { 'app.txt': 'one\n' }, options = undefined) {
  const project = makeProject(files, options);
  vi.stubEnv('HOME', project.home);
  const mark = () => takeSnapshot(findRepo(project.root), NOT_CODE);
  return {
    ...project,
    repo: () => findRepo(project.root),
    mark,
    since: (from, to = mark()) => changeBetween(findRepo(project.root), from, to, NOT_CODE),
    child(path, inside) {
      const child = projectAt(`${project.root}/${path}`, project.env);
      child.write(inside);
      child.git('init', '-q');
      child.commit();
      return child;
    },
  };
}

export const pathsOf = ({ files }) => files.map(({ path }) => path);
export const many = (count, name) => Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), `${n}\n`]));
