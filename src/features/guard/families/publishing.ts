import { type Family, inTable, type Row } from '../call';

const ROWS: readonly Row[] = [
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
];

export const publishing: Family = (call) =>
  inTable(call, ROWS)
    ? [{ action: 'publish', does: 'changes what others can download, for good', aliases: [call.program] }]
    : [];
