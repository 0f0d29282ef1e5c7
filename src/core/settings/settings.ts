import type { SettingsFile } from './schema';

/**
 * The default of `sensitivePaths`. A glob matches in any letter case, and takes in everything under a folder that it
 * matches. The bracketed letters keep out `author`, `loginfo`, `secretary` and `stripes`.
 */
export const SENSITIVE_PATHS = [
  // Auth
  '**/*{auth,auth[^o]*,autho[^r]*,authori[sz]*}',
  '**/{,*[._-]}{login,login[^f]*,loginf[^o]*,loginform*,signin,sign[_-]in,sso,saml,oidc,acl,mfa,2fa}{,[._-]*}',
  '**/*{password,passwd,jwt,rbac,csrf,permissions}*',
  // Payments
  '**/*{payment,billing,payout,paypal}*',
  '**/stripe{,[^sd]*}',
  // Migrations
  '**/{,*[._-]}migration{,s}{,[._-]*}',
  '**/{db/migrate,alembic/versions,db/changelog,schema.prisma,V[0-9]*__*.sql}',
  // CI
  '.github/{workflows,actions}',
  '**/{.gitlab-ci*,.circleci,.buildkite,.travis.yml,.drone.yml,Jenkinsfile*,*-pipelines.y*ml,CODEOWNERS}',
  // Secrets
  '**/*{secret,secret[^a]*,credential*}',
  '**/{.env,.env[._-]*,.envrc,*.env,.npmrc,.pypirc,.netrc,*.pem,*.key,*.p12,*.tfvars}',
];

export const DEFAULTS = {
  autonomy: false,
  sensitivePaths: SENSITIVE_PATHS,
  planFolders: ['docs/plans', 'docs/specs', 'docs/*/plans', 'docs/*/specs'],
  planningFolder: '.planning',
  requireCode: false,
  smallChange: { files: 2, lines: 30 },
  checkMinutes: 30,
  guard: true,
  models: {},
};

/** A repository can neither turn off the guard nor choose what writes or reviews its code. */
export const USER_ONLY = ['guard', 'review', 'agents'];

export type Settings = SettingsFile &
  typeof DEFAULTS & {
    /** What the project's file asks for and may not have, said for the user. */
    readonly refused?: string;
  };
