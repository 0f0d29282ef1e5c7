import { readArguments } from '../../../lib/shell/options';
import { type Call, given, type Judge, type Rule, table } from '../call';

/** Their commands are a path of nouns and then a verb, so the verb decides, whatever the service. */
const PLATFORMS = `aws gcloud gsutil az azd doctl hcloud linode-cli vultr-cli scw oci ibmcloud aliyun openstack
  civo exo s3cmd s5cmd mc b2 azcopy heroku fly flyctl vercel vc netlify ntl wrangler firebase railway render supabase
  neon neonctl pscale turso atlas amplify eb copilot sam serverless sls sst cdk cdktf eksctl kops argocd flux velero
  nomad vault consul databricks snow cf dokku kamal convex modal koyeb fastly akamai flarectl cloudflared tkn kn
  istioctl linkerd rancher terminus platform upsun sanity contentful shopify auth0 sentry-cli stripe`;

const READS =
  /^(list|ls|get|describe|show|status|tail|help|view|info|inspect|cat|read|head|wait|diff|validate|lint)($|[-_:])/;
/** As a first word, these only look, or work on this machine. Later in a path they are nouns. */
const STAYS_LOCAL =
  /^(config|configure|migration|login|logs|docs|dev|init|local|emulators?|build|synth|package|test|preview)($|:)/;
const DESTROYS =
  /(^|[-_:])(delete|del|destroy|terminate|purge|rm|rb|remove|drop|wipe|erase|deregister|teardown|uninstall|undeploy|deletion)($|[-_:])/;
const DEPLOYS =
  /(^|:)(deploy|redeploy|up|promote|rollback|publish|push|release|upload|update-function-code|update-service|create-deployment|(create|update)-stack|execute-change-set|change-resource-record-sets|config-zip|(stop|reboot)-\S*instances?)$/;

const LONGEST_PATH = 5;
const AWS_OPTIONS = '--profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout';

/** The words that name the command. Options' values are left out, so that `--name delete-me` is no verb. */
function commandPath({ readings, program, args }: Call): readonly string[] {
  if (program === 'aws') return readArguments(args, AWS_OPTIONS).operands.slice(1, 2);
  const reading = /^(gsutil|mc|s3cmd|s5cmd)$/.test(program) ? readings[0] : readings.at(-1) || readings[0];
  return (reading ?? '').split(' ').slice(0, LONGEST_PATH);
}

function platformVerb(call: Call): 'destroy' | 'deploy' | undefined {
  const { program } = call;
  const words = commandPath(call);
  if (STAYS_LOCAL.test(words[0] ?? '')) return undefined;
  for (const [at, word] of words.entries()) {
    if (READS.test(word) || /:(list|get|info)$/.test(word)) return undefined;
    if (DESTROYS.test(word)) return 'destroy';
    if (DEPLOYS.test(word) && !READS.test(words[at + 1] ?? '') && !(program === 'gcloud' && at === 0)) return 'deploy';
  }
  return undefined;
}

const BUCKET = /^(s3|gs|b2|az):\/\//;

const platforms: Judge = (call) => {
  if (given(call, '--local|--generate-cli-skeleton')) return undefined;
  const verb = platformVerb(call);
  if (verb) return { action: verb, does: verb === 'destroy' ? 'deletes hosted resources' : 'changes what is live' };
  const words = (call.readings[0] ?? '').split(' ');
  const copy = words.findIndex((word) => /^(cp|mv|sync|rsync|put)$/.test(word));
  const bucket =
    copy < 0 ? undefined : words.slice(copy + (words[copy] === 'mv' ? 1 : 2)).find((word) => BUCKET.test(word));
  return !!bucket && { action: 'deploy', does: `overwrites objects in ${bucket}`, target: bucket };
};

const LOCAL_CLUSTER =
  '(--(kube-)?context=)?(kind-\\S+|k3d-\\S+|minikube|docker-desktop|rancher-desktop|orbstack|colima)';
const TERRAFORM = 'terraform tofu terragrunt';
const CONTAINERS = 'docker podman nerdctl';

const destroying = table('destroy', 'deletes infrastructure or the data in it', [
  [TERRAFORM, '(run-all |run )?(destroy|state (rm|push)|workspace delete|force-unlock)'],
  [TERRAFORM, '(run-all |run )?apply', { with: '--?destroy' }],
  ['pulumi', 'destroy|down|stack rm|state delete'],
  ['azd railway', 'down'],
  ['kubectl oc k', 'delete|drain'],
  ['helm helmfile', 'uninstall|delete|del|un|destroy'],
  ['kind k3d minikube colima multipass lxc incus', '(cluster )?(delete|purge)'],
  ['kubeadm talosctl', 'reset'],
  ['virsh', 'undefine|vol-delete|vol-wipe'],
  ['VBoxManage', 'unregistervm'],
  [CONTAINERS, 'volume (rm|remove|prune)|system reset|(stack|service|secret) rm'],
  [CONTAINERS, 'system prune', { with: '--volumes|--all|-f?af?' }],
  [CONTAINERS, 'compose (down|rm)|(container )?rm', { with: '--volumes|-[a-z]{0,2}v[a-z]{0,2}' }],
  ['docker-compose podman-compose', 'down|rm', { with: '--volumes|-[a-z]{0,2}v[a-z]{0,2}' }],
  ['rclone', 'purge|delete|deletefile|sync|move|cleanup', { unless: '-n' }],
  ['restic borg kopia duplicity', '(snapshot )?(forget|prune|delete|remove-\\S+)', { unless: '-n' }],
  ['skopeo crane', 'delete'],
  ['hdfs hadoop', 'dfs|fs|namenode', { with: '-rmr?|-format' }],
]);

const deploying = table('deploy', 'changes what is live', [
  ['supabase', 'migration up', { with: '--linked|--db-url.*' }],
  [TERRAFORM, '(run-all |run )?apply', { unless: '--?destroy' }],
  ['pulumi', 'up|update'],
  [
    'kubectl oc k',
    'apply|replace|patch|scale|set|create|cordon|rollout (restart|undo)',
    { unless: `${LOCAL_CLUSTER}|view-last-applied|--local` },
  ],
  ['helm helmfile', 'install|upgrade|rollback|apply|sync', { unless: LOCAL_CLUSTER }],
  ['argocd', 'app sync'],
  ['skaffold', 'run|delete'],
  ['nomad', '(job )?(run|stop)'],
  [CONTAINERS, 'stack deploy|service update'],
  ['ansible-playbook', '', { unless: '-C|--check|--syntax-check|--list-\\w+|--version' }],
  ['salt', '\\S+ state\\.\\w+', { unless: 'test=[tT]rue' }],
  ['vercel vc', '$|\\.\\S*|dist|build/|out', { unless: '-v' }],
  ['surge gh-pages', ''],
  ['mkdocs', 'gh-deploy'],
  ['cap mina', '\\S+ deploy(:rollback)?'],
  ['mvn mvnw', '(\\S+ )*\\S+:deploy'],
  ['eas', 'submit|update'],
  [
    'gcloud az doctl hcloud',
    '(\\S+ )?(instances|vm|webapp|server|droplet-action) (stop|reset|restart|reboot|deallocate|poweroff|power-off)',
  ],
  ['prisma', 'migrate deploy'],
  ['gh', 'workflow run|(secret|variable) set'],
  ['heroku', 'config:(set|unset)|maintenance:on|ps:(scale|stop)'],
  ['fly flyctl', 'secrets (set|unset)|scale (count|vm|memory)'],
]);

const disks = table('destroy', "erases a disk, or the machine's own state", [
  ['mkfs mke2fs mkswap newfs blkdiscard lvremove vgremove pvremove userdel deluser', ''],
  ['wipefs', '', { with: '-[a-z]*[ao][a-z]*|--all', unless: '-n|--no-act' }],
  ['fdisk sfdisk gdisk sgdisk cfdisk', '/dev/\\S+', { unless: '-l|--list|-p|--print|-d|--dump' }],
  ['parted', '(\\S+ )*(mklabel|mktable|mkpart|rm)'],
  ['diskutil', '(apfs )?(erase|zero|secureErase|partition|reformat|delete)\\w*'],
  ['cryptsetup', 'luksFormat|luksErase|erase'],
  ['mdadm', '', { with: '--zero-superblock|--create' }],
  ['nvme', 'format|sanitize'],
  ['zfs zpool', 'destroy|rollback', { unless: '-\\w*n\\w*' }],
  ['btrfs', 'subvolume delete'],
  ['tmutil', 'delete\\w*'],
  ['crontab', '', { with: '-i?r' }],
  ['gpg', '', { with: '--delete-secret-\\S+' }],
  ['shutdown reboot poweroff halt', '', { unless: '-c' }],
]);

export const publishing = table('publish', 'changes what others can download, for good', [
  ['npm pnpm yarn bun', '(npm |workspace \\S+ |workspaces foreach (npm )?|recursive )?(publish|unpublish|deprecate)'],
  ['npm pnpm yarn', 'dist-tags? (add|rm)|owner (add|rm)|access (set|public|restricted|grant|revoke)'],
  ['cargo', 'publish|yank', { unless: '-n' }],
  ['cargo', 'release', { with: '-x|--execute' }],
  ['twine', 'upload'],
  ['setup.py', '(\\S+ )*upload'],
  ['uv poetry pdm hatch flit rye maturin deno jsr lerna changeset vsce ovsx expo', 'publish|unpublish|upload'],
  ['gem', 'push|yank'],
  ['rake', 'release'],
  ['mvn mvnw', '(\\S+ )*(deploy|release:perform)'],
  [
    'gradle gradlew sbt',
    '(\\S+ )*(\\S*:)?(publish(?!\\S*Local|M2)\\S*|uploadArchives|closeAndRelease\\w*|jib)',
    { unless: '-m' },
  ],
  ['dotnet', 'nuget (push|delete)'],
  ['nuget choco', 'push|delete'],
  ['dart flutter', 'pub publish', { unless: '-n' }],
  ['mix rebar3', 'hex[. ](publish|retire)'],
  ['pod', '(trunk|repo) (push|delete)'],
  ['cabal stack conan anaconda luarocks huggingface-cli hf snapcraft', 'upload'],
  ['docker podman nerdctl buildah docker-compose', '(image |manifest |compose )?push'],
  ['docker podman', '(buildx )?(build|bake)', { with: '--push|.*push=true.*|.*type=registry.*' }],
  ['helm oras crane buf butler', 'push|cm-push'],
  ['skopeo', 'copy \\S+ docker://\\S+'],
  ['semantic-release release-it np', '', { unless: '-d|--preview|--no-publish' }],
  ['goreleaser', '$|release', { unless: '--snapshot|--skip[-=].*publish.*' }],
  ['nx', 'release'],
  ['fastlane', '(\\w+ )?(release|beta|deliver|supply|pilot|deploy|upload_\\w+)'],
  ['gh glab', 'release (create|upload|edit)|gist create|repo edit.*', { unless: '--draft|--description|--add-topic' }],
  ['gh', 'repo create', { with: '--public' }],
]);

export const cloudRules: readonly Rule[] = [deploying, destroying, disks, [PLATFORMS, platforms]];
