import { appendFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { driveHost, mainTexts } from '../support/host.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { CHROMIUM, launchBrowser, serve } from './serve.mjs';

const SPEC = 'docs/specs/cart.md';
const PLAYBOOK =
  '---\nname: design\ndescription: A spec.\n---\n## Spec\nGates: artifact spec, approval design\n\nWrite it.\n\n## Next\nGates: note\n\nGo on.\n';
const HOSTILE = `<img src=x onerror="document.title='owned'"></pre></script><script>document.title='owned'</script>`;

async function waiting(text = '# 장바구니\n\nThe cart adds up its lines.\n\n- Prices are in cents.\n', goal = 'Cart') {
  const project = makeProject({ ...NODE_PROJECT, '.pawl/playbooks/design.md': PLAYBOOK });
  const editor = claudeEditor(project);
  const { run } = editor.json(['start', 'design', goal]);
  await editor.write(SPEC, text);
  const { address, stop } = await serve(project);
  onTestFinished(stop);
  const send = (message, headers) =>
    fetch(`${address}send`, { method: 'POST', body: JSON.stringify(message), headers });
  return { project, editor, address, stop, send, ledger: join(project.root, '.pawl/runs', run, 'ledger.jsonl') };
}

test('the server wants its key, its own host and origin, and serves nothing else', async () => {
  const { project, address, send } = await waiting();
  const { origin, hostname } = new URL(address);
  const status = async (url) => (await fetch(url)).status;
  expect(hostname).toBe('127.0.0.1');
  expect(
    await Promise.all([address, `${origin}/`, `${origin}/wrong/parts`, `${address}package.json`].map(status)),
  ).toEqual([200, 403, 403, 404]);
  expect((await new Promise((done) => get(address, { headers: { host: 'shop.example:80' } }, done))).statusCode).toBe(
    403,
  );
  expect((await send({ kind: 'remark', text: 'Hello' }, { origin: 'http://shop.example' })).status).toBe(403);
  project.write({ '.pawl/mockups/a.html': 'A' });
  symlinkSync(join(project.root, 'package.json'), join(project.root, '.pawl/mockups/link.html'));
  const folder = (await (await fetch(address)).text()).match(/<iframe[^>]* src="(\/[^/]+\/)/)[1];
  const names = ['a.html', 'link.html', '..%2F..%2Fpackage.json', 'parts'];
  expect(await Promise.all(names.map((name) => status(origin + folder + name)))).toEqual([200, 404, 404, 404]);
});

test('a port in use, no browser, a remote shell and an idle page each get a plain message', async () => {
  const { project, address } = await waiting();
  expect(project.pawl(`view --port ${new URL(address).port}`)).toMatchObject({
    code: 2,
    err: expect.stringContaining('is in use'),
  });
  const idle = ['--idle', '0.01'];
  expect(await (await serve(project, idle, { PATH: '' })).whole()).toMatch(
    /No browser could be opened.*nobody looked/s,
  );
  expect(await (await serve(project, idle, { SSH_CONNECTION: 'a' })).whole()).toContain('ssh -L');
});

test('no comment is lost to a damaged ledger or a full prompt, and each is delivered once', async () => {
  const { editor, address, send, ledger, project } = await waiting();
  const stored = project.read(ledger);
  writeFileSync(ledger, 'noise');
  expect(await (await fetch(address)).text()).toContain('is damaged');
  for (const letter of 'ab')
    expect((await send({ kind: 'remark', about: SPEC, text: letter.repeat(3500) })).status).toBe(200);
  writeFileSync(ledger, stored);
  await editor.prompt('/pawl:status');
  expect((await editor.prompt('See my notes')).context).toMatch(
    /<pawl-data>\nOn docs\/specs\/cart.md: a{3500}\n.*pawl view --comments/s,
  );
  expect(editor.pawl('view --comments').out).toContain('b'.repeat(3500));
  expect((await editor.prompt('And?')).context).not.toContain('pawl view');
  expect(editor.next().state).toBe('waiting');
});

describe.skipIf(!CHROMIUM && !process.env.CI)('in a browser', () => {
  let browser;
  afterAll(async () => (await browser)?.close());
  async function open(address) {
    browser ??= launchBrowser();
    const page = await (await browser).newPage();
    onTestFinished(() => page.close());
    await page.goto(address);
    return page;
  }

  test('the page follows the run, and shows findings in place and what changed since it was read', async () => {
    const { editor, address } = await waiting();
    const page = await open(address);
    expect(await page.textContent('.result')).toBe('Waiting for you at "Spec".');
    await editor.write(SPEC, '# 장바구니\n\nThe cart adds up its lines.\n\n- Prices are TBD.\n');
    expect((await page.textContent('.changed')).trim()).toBe('Prices are TBD.');
    expect(await page.textContent('.changed + .finding')).toContain('TBD');
    expect(await page.textContent('#gone pre')).toBe('- Prices are in cents.');
    await page.click('#read');
    await page.waitForSelector('.changed', { state: 'detached' });
  });

  test('a comment on selected text, and a picked mock-up, reach the model in the real Claude Code', async () => {
    const { project, editor, address, stop } = await waiting();
    const peek =
      '<body><script>let outer; try { outer = parent.location.href } catch {} document.body.textContent = ["seen", outer, document.referrer, document.baseURI].join()</script>';
    project.write({ '.pawl/mockups/grid.html': peek, '.pawl/mockups/list.html': '<p>List' });
    const page = await open(address);
    const seen = await page.frameLocator('[title="grid.html"]').getByText('seen').textContent();
    expect(seen).not.toContain(new URL(address).pathname);
    await page.click('[data-about="list.html"]');
    await page.locator('#line-3 p').selectText();
    await page.fill('#text', 'x'.repeat(4001));
    await page.click('#send');
    await page.getByText('at most 4000 characters').waitFor();
    expect(await page.inputValue('#text')).toHaveLength(4001);
    await page.fill('#text', '세금도 더해 주세요');
    await page.click('#send');
    await page.locator('.comments').getByText('세금도').waitFor();

    await page.focus('#line-5');
    await page.keyboard.press('Enter');
    await page.keyboard.type('Unsent');
    await stop();
    await page.keyboard.press('Control+Enter');
    await page.getByText('The server has stopped').waitFor();
    expect(await page.inputValue('#text')).toBe('Unsent');

    const [first] = mainTexts(
      await driveHost(project, { args: ['--session-id', editor.session], prompt: 'Go on', script: ['Noted.'] }),
    );
    expect(first).toContain(
      `Picked the mock-up list.html\nOn ${SPEC}, at "The cart adds up its lines.": 세금도 더해 주세요`,
    );
  });

  test('hostile text in every field stays text, live and in the saved page', async () => {
    const { project, editor, address, send, ledger } = await waiting(
      `# ${HOSTILE}\n\n[a](javascript:alert(1)) ![b](http://127.0.0.1:9/b.png)\n`,
      HOSTILE,
    );
    project.write({ '<img src=x>.js': HOSTILE, '.pawl/mockups/"><img src=x>.html': '', '.env': 'hunter2\n' });
    editor.pawl(['decide', HOSTILE, '--why', HOSTILE, '--cost', HOSTILE]);
    const findings = [{ severity: 'minor', text: HOSTILE }];
    const verdict = {
      type: 'verdict',
      step: HOSTILE,
      review: 'final',
      pass: true,
      findings,
      text: '',
      source: 'reported',
      by: HOSTILE,
    };
    appendFileSync(
      ledger,
      `\n${JSON.stringify({ v: 2, at: new Date().toISOString(), ...verdict, tree: '', head: '' })}`,
    );
    await send({ kind: 'remark', about: HOSTILE, quote: HOSTILE, text: HOSTILE });
    const saved = join(project.home, 'report.html');
    writeFileSync(saved, editor.pawl('report --format html').out);
    for (const [url, scripts] of [
      [address, 1],
      [`file://${saved}`, 0],
    ]) {
      const page = await open(url);
      expect(await page.textContent('h1')).toBe(HOSTILE);
      expect(await page.textContent('.file .added')).toContain(HOSTILE);
      expect(await page.content()).not.toContain('hunter2');
      expect(await page.locator('img, a[href^=javascript]').count()).toBe(0);
      expect(await page.locator('script').count()).toBe(scripts);
      expect(await page.title()).not.toBe('owned');
    }
  });
});
