import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLAUDE } from '../../support/host.mjs';
import { PLUGIN } from '../../support/project.mjs';

const packages = join(PLUGIN, 'tests/host-bin/node_modules');
const platform = `${process.platform}-${process.arch}`;

/** The makers' packages for this platform hold the programs, so no install script has to run. */
function programs() {
  const vendor = join(packages, `@openai/codex-${platform}/vendor`);
  const codex = join(vendor, readdirSync(vendor)[0]);
  return {
    claude: CLAUDE,
    codex: join(codex, 'bin/codex'),
    copilot: join(packages, `@github/copilot-${platform}/copilot`),
    gemini: join(packages, '@google/gemini-cli/bundle/gemini.js'),
    opencode: join(packages, `opencode-${platform}/bin/opencode`),
    // OpenCode would download it.
    rg: join(codex, 'codex-path/rg'),
  };
}

export function put(path, content, mode) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode });
}

/** The project's environment with the hosts' programs on the PATH, and `pawl` off it. */
export function hostEnv({ home }) {
  const [bin, temporary] = [join(home, '../bin'), join(home, '../tmp')];
  if (!existsSync(bin)) {
    for (const folder of [bin, temporary]) mkdirSync(folder);
    for (const [name, path] of Object.entries(programs())) symlinkSync(path, join(bin, name));
  }
  const PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  return { HOME: home, LANG: 'C.UTF-8', TMPDIR: temporary, PATH, GEMINI_CLI_NO_RELAUNCH: 'true', ...COPILOT_CACHE };
}

/** Copilot unpacks itself at its first start, which takes seconds. */
const COPILOT_CACHE = { COPILOT_CACHE_HOME: join(packages, '.cache/copilot'), COPILOT_AUTO_UPDATE: 'false' };

const patch = (path, content) =>
  `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/\n$/, '').replace(/^/gm, '+')}\n*** End Patch`;

/**
 * For each host: how it is pointed at a model, how a session is started or resumed with nobody there, the calls that its
 * model makes, and how its results read. The flags that skip trust and dialogs stand in for a user who says yes.
 */
export const HOSTS = {
  claude: {
    connect: (url) => ({
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'dummy',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        PAWL_ATTENDED: '1',
      },
    }),
    session: (prompt, id) => [
      '-p',
      prompt,
      '--permission-mode=acceptEdits',
      '--allowedTools=Bash',
      ...(id ? [`--resume=${id}`] : []),
    ],
    shellEnv: (id) => ({ CLAUDE_CODE_SESSION_ID: id }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
    agent: (input) => ({ tool: 'Agent', input: { ...input, run_in_background: false } }),
    refused: /hook error|No such tool available|Only the user can allow/,
    // With no terminal, the question comes back as the result.
    asked: /(?<!hook error: )Only the user can allow/,
    exit: /Exit code (\d+)/,
  },
  codex: {
    connect(url, home) {
      // The user has allowed commits, which the sandbox does not.
      put(
        join(home, '.codex/rules/default.rules'),
        'prefix_rule(pattern=["git", ["add", "commit"]], decision="allow")',
      );
      const provider = `{name="scripted",base_url="${url}/v1",wire_api="responses",request_max_retries=0,stream_max_retries=0}`;
      // Tests live under /tmp, and a user's home is not writable.
      const settings = [
        'model_provider="scripted"',
        `model_providers.scripted=${provider}`,
        'sandbox_workspace_write.exclude_slash_tmp=true',
      ];
      return { args: settings.flatMap((setting) => ['-c', setting]) };
    },
    session: (prompt, id) => [
      ...['exec', '--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write'],
      ...(id ? ['resume', id] : []),
      prompt.replace(/^\/pawl:/, '$pawl:'),
    ],
    shellEnv: (id) => ({ CODEX_SESSION_ID: id }),
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000 } }),
    write: (path, content) => ({ tool: 'apply_patch', input: patch(path, content) }),
    // OpenAI's API encrypts the message.
    agent: (input) => ({
      namespace: 'collaboration',
      tool: 'spawn_agent',
      input: { ...input, message: 'gAAAA'.repeat(30) },
    }),
    wait: { namespace: 'collaboration', tool: 'wait_agent', input: { timeout_ms: 10_000 } },
    refused: /blocked by PreToolUse hook/,
    exit: /Process exited with code (\d+)/,
  },
  copilot: {
    connect: (url) => ({
      env: { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: 'gpt-4.1' },
    }),
    session: (prompt, id) => ['-p', prompt, '--allow-all-tools', ...(id ? [`--resume=${id}`] : [])],
    shellEnv: (id) => ({ COPILOT_AGENT_SESSION_ID: id }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run', initial_wait: 120 } }),
    write: (path, content, old) =>
      old === undefined
        ? { tool: 'create', input: { path, file_text: content } }
        : { tool: 'edit', input: { path, old_str: old, new_str: content } },
    skill: (skill) => ({ tool: 'skill', input: { skill } }),
    agent: (input) => ({ tool: 'task', input }),
    refused: /Denied by preToolUse hook|Tool '\w+' does not exist/,
    asked: /unable to ask user/,
    exit: /with exit code (\d+)>/,
  },
  gemini: {
    connect(url, home) {
      put(join(home, '.gemini/settings.json'), {
        security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        model: { name: 'gemini-2.5-pro', disableLoopDetection: true },
      });
      return { env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy' } };
    },
    session: (prompt, id) => ['--yolo', '-p', prompt, ...(id ? ['--resume', id] : [])],
    shellEnv: () => ({ GEMINI_CLI: '1' }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
    skill: (name) => ({ tool: 'activate_skill', input: { name } }),
    agent: (input) => ({ tool: 'invoke_agent', input }),
    report: (result) => ({ tool: 'complete_task', input: { result } }),
    refused: /Tool execution blocked|Tool "\w+" not found|Unauthorized tool call/,
    exit: /Exit Code: (\d+)/,
  },
  opencode: {
    connect(url) {
      const scripted = {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
        models: { m: { limit: { context: 200_000, output: 8000 } } },
      };
      const OPENCODE_CONFIG_CONTENT = JSON.stringify({ model: 'scripted/m', provider: { scripted } });
      return { env: { OPENCODE_CONFIG_CONTENT, OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_registry: url } };
    },
    session(prompt, id) {
      const [, command, rest] = prompt.match(/^\/(\S+) (.*)/) ?? [];
      return [
        'run',
        ...(id ? ['--session', id] : []),
        ...(command ? ['--command', command, ...rest.split(' ')] : prompt.split(' ')),
      ];
    },
    shellEnv: (id) => ({ PAWL_OPENCODE_SESSION: id }),
    shell: (command) => ({ tool: 'bash', input: { command } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
    skill: (name) => ({ tool: 'skill', input: { name } }),
    agent: (input) => ({ tool: 'task', input }),
    refused: /Pawl refused|unavailable tool/,
  },
};

/** Starts a host's real program against a model on loopback, which is also its only way out. */
export function startHost(name, project, url, args, { env, input } = {}) {
  const connected = HOSTS[name].connect(url, project.home);
  const closed = { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1' };
  const child = spawn(name, [args[0], ...(connected.args ?? []), ...args.slice(1)], {
    cwd: project.root,
    env: { ...hostEnv(project), PWD: project.root, ...closed, ...connected.env, ...env },
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    timeout: 400_000,
  });
  child.stdin?.end(input);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (data) => (output[stream] += data));
  return { stop: () => child.kill('SIGKILL'), ended: once(child, 'close').then(([exit]) => ({ ...output, exit })) };
}
