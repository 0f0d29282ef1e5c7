/**
 * Run by the user's Python, with the worktree, the main checkout and a name. It makes an environment that can import
 * what the user has installed, but finds the project in the worktree and takes every new install itself.
 */
export const LAYERED_VENV = String.raw`
import os, shlex, subprocess, sys, venv
root, main, folder = sys.argv[1:]
here = os.getcwd()
env = os.path.join(here, folder)
venv.create(env, symlinks=os.name != 'nt')
tools = os.path.join(env, 'Scripts' if os.name == 'nt' else 'bin')
python = os.path.join(tools, 'python')
site = subprocess.check_output([python, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))'], text=True).strip()

def moved(path):
    real = os.path.realpath(path) + os.sep
    own = real.startswith(main + os.sep) and not real.startswith(root + os.sep) and 'site-packages' not in real
    return root + real[len(main):] if own else path

def write(path, text):
    with open(path, 'w', encoding='utf-8') as file:
        file.write(text)

source = os.path.join(here, 'src')
paths = [source if os.path.isdir(source) else here] + [moved(path) for path in sys.path if path]
write(os.path.join(site, 'pawl-worktree.pth'), '\n'.join(paths) + '\n')
write(os.path.join(env, '.gitignore'), '*\n')
theirs = os.path.dirname(sys.executable)
for name in os.listdir(theirs) if sys.prefix != sys.base_prefix or 'CONDA_PREFIX' in os.environ else []:
    script, own = os.path.join(theirs, name), os.path.join(tools, name)
    if os.path.lexists(own) or not os.path.isfile(script):
        continue
    with open(script, 'rb') as file:
        start = file.read(400)
    if start.startswith(b'#!') and os.fsencode(theirs) in start:
        write(own, '#!/bin/sh\nexec %s %s "$@"\n' % (shlex.quote(python), shlex.quote(script)))
        os.chmod(own, 0o755)
`;
