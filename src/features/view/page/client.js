const byId = (id) => document.getElementById(id);
const [editor, text, quote, notice] = ['editor', 'text', 'quote', 'notice'].map(byId);
const GONE = 'The server has stopped. Run `pawl view` again; copy any comment that you have not sent.';
const run = new URLSearchParams(location.search).get('run') ?? '';
let about = '';
let opener;

/** Keeps what the reader has opened, closed or focused. */
function replace({ id, markup, version }) {
  const part = byId(id);
  const open = [...part.querySelectorAll('details[id]')].map((each) => [each.id, each.open]);
  const focused = part.contains(document.activeElement) && document.activeElement.id;
  part.innerHTML = markup;
  part.dataset.version = version;
  for (const [each, was] of open) if (byId(each)) byId(each).open = was;
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

async function refresh() {
  const versions = [...document.querySelectorAll('[data-version]')].map((part) => [part.id, part.dataset.version]);
  try {
    const response = await fetch(`parts?${new URLSearchParams([['run', run], ...versions])}`);
    for (const part of await response.json()) replace(part);
    if (notice.textContent === GONE) notice.textContent = '';
  } catch {
    notice.textContent = GONE;
  }
}

async function send(message) {
  try {
    const response = await fetch(`send?${new URLSearchParams({ run })}`, {
      method: 'POST',
      body: JSON.stringify(message),
    });
    notice.textContent = response.ok ? '' : await response.text();
    await refresh();
    return response.ok;
  } catch {
    notice.textContent = GONE;
    return false;
  }
}

function begin(block, quoted) {
  about = block.closest('article').dataset.about;
  opener = block.id;
  quote.textContent = quoted.replace(/\s+/g, ' ').trim();
  editor.hidden = false;
}

function close() {
  editor.hidden = true;
  byId(opener)?.focus({ preventScroll: true });
}

/** The text stays in its box until the server has saved it. */
async function sendRemark() {
  if (!(await send({ kind: 'remark', about, quote: quote.textContent, text: text.value }))) return;
  text.value = '';
  close();
}

document.addEventListener('selectionchange', () => {
  const selection = getSelection();
  const node = selection.anchorNode;
  const block = (node instanceof Element ? node : node?.parentElement)?.closest('.block');
  if (block && String(selection).trim()) begin(block, String(selection));
});

document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') close();
  if (event.key !== 'Enter' || event.isComposing) return;
  if (event.target === text && (event.ctrlKey || event.metaKey)) sendRemark();
  if (!event.target.matches('.block')) return;
  event.preventDefault();
  begin(event.target, String(getSelection()) || event.target.textContent);
  text.focus();
});

document.addEventListener('click', ({ target }) => {
  if (target.dataset.send) send({ kind: target.dataset.send, about: target.dataset.about });
  if (target.id === 'send') sendRemark();
  if (target.id === 'cancel') close();
});

addEventListener('beforeunload', (event) => text.value && event.preventDefault());

/** A hidden tab asks for nothing, so that the server can stop when nobody is looking. */
async function follow() {
  const began = performance.now();
  if (!document.hidden) await refresh();
  setTimeout(follow, 1000 + 4 * (performance.now() - began));
}
setTimeout(follow, 1000);
