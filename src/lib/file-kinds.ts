const SECRET_FILES = [
  /(^|\/)(\.env([._-][^/]*)?|[^/]*\.env|\.envrc|\.dev\.vars|\.flaskenv)$/,
  /(^|\/)([._]netrc|\.(pgpass|npmrc|pypirc|htpasswd|git-credentials|my\.cnf|s3cfg|boto|dockercfg|vault[-_](token|pass\w*)|\w*_history)|pgpass\.conf|kubeconfig)$/,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)[\w-]*|\.(ssh|gnupg|aws|kube|secrets)\/.*|\.docker\/config\.json)$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars(\.json)?|tfstate(\.backup)?)$/,
  // Data under such a name. Source code that handles secrets, such as `secrets.ts`, has to be reviewed.
  /(^|\/)([^/]*[._-])?(secrets?|credentials?|passwords?|service[-_]?account|client[-_]secret[^/]*|api[-_]?keys?)([._-][^/]*)?\.(json|ya?ml|toml|ini|txt|csv|xml|properties|conf|cfg)$/,
  /(^|\/)(\.?(secrets?|credentials|token)|(auth|token)\.json|secrets?\/[^/.]+)$/,
];
const MEANT_TO_BE_SHARED = /[._-](example|sample|template|tmpl|dist|defaults|schema)(\.\w+)?$|\.pub$/;

/** Whether a file's name says that it holds secrets. Such a file is named, and never quoted. */
export function looksSecret(path: string): boolean {
  const name = path.replaceAll('\\', '/').toLowerCase();
  const isSource = /\.([cm]?[jt]sx?|py|rb|go|rs|sh|md)$/.test(name);
  const original = name.replace(/(\.(bak|old|orig|backup)|~)$/, '');
  return !isSource && !MEANT_TO_BE_SHARED.test(name) && SECRET_FILES.some((kind) => kind.test(original));
}

const LOCKFILE =
  /(^|\/)((package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|go(\.work)?\.sum|Package\.resolved|\.terraform\.lock\.hcl|bun\.lockb?|gradle\.lockfile|(yarn|deno|Cargo|Gemfile|Pipfile|Podfile|poetry|pdm|uv|pixi|composer|mix|pubspec|flake|conan|rebar|renv|MODULE\.bazel)\.lock)$/;

export const isLockfile = (path: string): boolean => LOCKFILE.test(path);
