import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { setUps } from '../../../src/app/hosts';
import { makeProject } from '../../support/project.mjs';
import { liveEditor } from './live-editor.mjs';
import { scriptedModel } from './model.mjs';
import { HOSTS, hostEnv, put, startHost } from './real-hosts.mjs';

/** Every file under a folder that mentions Pawl by its name or its place. */
const traces = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => path.slice(folder.length).includes('pawl'));

/** `settings` is a user's own file with a comment, and `edited` whether an install has to change it. */
export function installing(name, { file, settings, edited }) {
  test("install and uninstall leave the user's settings alone, and name what is wrong", () => {
    const project = makeProject();
    const [env, path] = [hostEnv(project), join(project.home, file)];
    const pawl = (command, more) => project.pawl([command, name], { env: { ...env, ...more } });

    expect(pawl('install', { PATH: project.env.PATH })).toMatchObject({
      code: 2,
      err: expect.stringContaining('is not on the PATH'),
    });
    put(join(project.home, 'old', name), '#!/bin/sh\necho 0.1.0\n', 0o755);
    const old = pawl('install', { PATH: `${join(project.home, 'old')}:${env.PATH}` });
    expect(old.err).toMatch(/is 0\.1\.0, and Pawl needs/);
    if (edited) {
      put(path, `${settings}\n= {`);
      expect(pawl('install').err).toContain(path);
      expect(readFileSync(path, 'utf8')).toBe(`${settings}\n= {`);
    }
    expect(traces(project.home)).toEqual([]);

    put(path, settings);
    expect(pawl('install').out).toMatch(/^Installed Pawl/);
    const installed = readFileSync(path, 'utf8');
    expect(installed === settings).toBe(!edited);
    expect(pawl('install').out).toMatch(/^Pawl is already installed/);
    expect(readFileSync(path, 'utf8')).toBe(installed);

    expect(pawl('uninstall').out).toMatch(/^Removed Pawl/);
    expect(traces(project.home)).toEqual([]);
    const left = readFileSync(path, 'utf8');
    for (const line of settings.split('\n')) expect(left).toContain(line);
    expect(left).not.toContain('pawl');
    expect(pawl('uninstall').out).toMatch(/^Pawl is not installed/);
  });

  test('the editor stays usable when the hook cannot start', async () => {
    const project = makeProject();
    const editor = liveEditor(name)(project);
    await editor.start();
    rmSync(join(project.home, '.local/share/pawl', name, 'runtime'), { recursive: true });
    await editor.prompt('Say hello.');
    expect(await editor.shell('echo hel""lo')).toMatchObject({ ran: true, output: expect.stringContaining('hello') });
    expect(await editor.stop()).toMatchObject({ hold: '', exit: 0 });
  });
}

/** `program` in the host's set-up, on the real program. */
export function headless(name) {
  test('as an agent, a reviewer cannot write, an implementer can, and a refused key is named', async () => {
    const { program } = setUps().find((setUp) => setUp.name === name);
    const project = makeProject();
    const path = join(project.root, 'made.txt');
    let turns = [];
    const model = await scriptedModel(() => turns.shift() ?? { status: 401, error: { message: 'Refused.' } });
    onTestFinished(() => model.close());
    async function call(request, input, said) {
      turns = said ? [HOSTS[name].write(path, 'x\n'), { say: said }] : [];
      const { args, env } = program.launch(request);
      return program.read(await startHost(name, project, model.url, args, { env, input }).ended);
    }

    const reviewed = await call({ role: 'reviewer' }, 'Judge "this" $brief.', 'VERDICT: pass');
    expect(reviewed).toMatchObject({ message: 'VERDICT: pass', failure: undefined, session: expect.any(String) });
    if (reviewed.tokens) expect(reviewed.tokens).toEqual({ input: 200, output: 14 });
    expect(existsSync(path)).toBe(false);

    const built = await call({ role: 'implementer', resume: reviewed.session }, 'Now build.', 'STATUS: DONE');
    expect(built).toMatchObject({ message: 'STATUS: DONE', failure: undefined, session: reviewed.session });
    expect(model.requests.at(-1).all).toContain('Judge "this" $brief.');
    expect(existsSync(path)).toBe(true);

    expect((await call({ role: 'reviewer' }, 'Judge.')).failure.kind).toBe('signed-out');
  });
}
