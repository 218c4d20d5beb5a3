# Forges and package registries: what others see at once, and what cannot be taken back.

confirm:
  # Forges
  - command: [gh, glab, tea, hub, hf]
    args: '^(repos?|repo-files) (delete|archive|transfer|rename)( |$)|^delete |^api (-X ?|--method[ =])(?i:delete) /?repos/[^/]+/[^/]+$|^api /?repos/[^/ ]+/[^/ ]+ (-X ?|--method[ =])(?i:delete)'
    label: delete or move repository
    advice: Check the owner and the name; its issues and releases go with it.
    examples: {match: ['gh repo delete acme/old --yes', 'glab repo transfer a/b'], no_match: ['gh repo view']}
  - command: [gh, glab]
    args: '^repo edit .*--visibility|^(repo|gist) create (.* )?--public( |$)|^api .*(private=false|visibility=public)'
    label: change repository visibility
    advice: What was public once stays copied. Search the history for secrets first.
    examples:
      match: ['gh repo edit --visibility=public', 'gh gist create --public notes.md']
      no_match: ['gh repo list --visibility public', 'gh repo create app --private']
  - command: [gh, glab]
    args: '^release (delete(-asset)?)( |$)'
    label: delete release
    advice: Download its assets first; the forge keeps no copy.
    examples: {match: ['gh -R a/b release delete v1 --cleanup-tag'], no_match: ['gh release view v1']}
  - command: [gh, glab]
    args: '^(secret|variable|ssh-key|gpg-key|deploy-key|token|repo deploy-key) (delete|remove|rm|revoke)( |$)'
    label: delete secret or key on forge
    advice: A secret cannot be read back, and what uses it stops working.
    examples: {match: ['gh secret delete DEPLOY_KEY'], no_match: ['gh secret list']}
  - command: [gh, glab]
    args: '^(issue|run|gist|label|codespace|cs|ci|mr|project|snippet|schedule) ((item-|field-)?delete|remove|rm)( |$)|^pr close .*(--delete-branch|-d)( |$)'
    label: delete on forge
    advice: View it first; the forge keeps no copy.
    examples: {match: ['gh issue delete 7 --yes'], no_match: ['gh issue create --title "issue delete fails"']}
  - command: [gh, glab]
    args: '^api (.* )?(-X ?|--method[ =])(?i:delete)( |$)|(?s)^api graphql .*mutation.*\bdelete[A-Z]'
    label: delete through forge API
    advice: GET the same address first, to see what would go.
    examples: {match: ['gh api repos/a/b/git/refs/tags/v1 -X DELETE'], no_match: ['gh api repos/a/b/releases']}
  - command: gh
    args: '^repo sync .*--force|^api .*git/refs/.*force=true'
    label: overwrite branch on forge
    advice: Without --force a sync keeps the branch's own commits.
    examples: {match: ['gh repo sync --force'], no_match: ['gh repo sync']}
  - command: [gh, glab]
    args: '^(pr|mr) (merge|accept)( |$)'
    unless: ' --disable-auto( |$)'
    label: merge pull request
    advice: Check its reviews and checks first, with gh pr checks.
    examples: {match: ['gh pr merge 12 --admin --squash'], no_match: ['gh pr view 12', 'gh pr create --fill']}
  - command: [gh, glab]
    args: '^release create( |$)|^release upload .*--clobber|^release edit .*--draft=false'
    unless: '^release create (.* )?(-d|--draft)( |$)'
    label: publish release
    advice: With --draft it stays private until someone publishes it.
    examples: {match: ['gh release create v2.0.0'], no_match: ['gh release create v2.0.0 --draft']}
  - command: gh
    args: '^workflow run .*(?i:deploy.*\bprod|\bprod.*deploy)'
    label: deploy to production
    advice: Check the branch and the inputs first.
    examples: {match: ['gh workflow run deploy.yml -f env=production'], no_match: ['gh workflow run ci.yml']}

  # Registries
  - command: [npm, pnpm, yarn, bun, lerna, changeset, jsr, deno, vsce, ovsx, cargo, uv, poetry, pdm, hatch, flit, rye, maturin, dart, flutter, swift, wasm-pack, pub, ansible-galaxy]
    args: '^(\+\S+ )?((npm|pub|collection|package-registry|recursive|workspaces?( \S+)?|workspaces foreach( -\S+)*( npm)?) )?publish( |$)'
    label: publish package
    advice: A version cannot be published twice. Rehearse with --dry-run or pack first.
    examples:
      match: ['npm -w sdk publish', 'cargo +stable publish', 'poetry publish --build', 'yarn publish --dry-run']
      no_match: ['npm publish --dry-run', 'npm pack', 'npm view publish']
  - command: [twine, setup.py, maturin, gem, nuget, dotnet, helm, pod, mix, cabal, stack, conan, anaconda, luarocks, choco, cargo]
    args: '^(upload|(nuget |trunk |cm-)?push|hex\.publish|(b|s)dist\S* .*upload|release .*(--execute|-x))( |$)'
    unless: 'testpypi|test\.pypi'
    label: publish package
    advice: A version cannot be published twice. Check the built files first.
    examples:
      match: ['python -m twine upload dist/*', 'gem push a-1.gem', 'dotnet nuget push a.nupkg']
      no_match: ['twine check dist/*', 'gem build a.gemspec']
  - command: [mvn, gradle, sbt, lein, rake]
    # After -P, -pl, -x and --task the word is a profile, a module or a task that is not run.
    args: '(^|(^| )([^-\s]\S*|-[^Ppx\s-]\S*|-P\S+|--([^t]|t[^a])\S*) )(deploy(:\S+)?|release(:perform)?|(\S*:)?publish([A-Z]\S*)?)( |$)'
    unless: 'ToMavenLocal|publishLocal|publishM2|(^| )--tasks( |$)|^-T [^\d]'
    label: publish package
    advice: A version cannot be published twice. Install it locally first.
    examples:
      match: ['mvn -B clean deploy', './gradlew :lib:publish', 'bundle exec rake release']
      no_match: ['./gradlew publishToMavenLocal', 'mvn -P release package']
  - command: [semantic-release, release-it, np]
    unless: '^(-\S+ )*--noop( |$)|^version (.* )?--print( |$)'
    label: publish package
    advice: Rehearse with --dry-run first (np --preview).
    examples: {match: ['npx semantic-release', 'np -d'], no_match: ['release-it --dry-run']}
  - command: goreleaser
    unless: '(^| )(--(snapshot|skip[ =]\S*publish\S*)|check|build|init|healthcheck)( |$)'
    label: publish package
    advice: Rehearse with --snapshot first.
    examples: {match: ['goreleaser release'], no_match: ['goreleaser release --snapshot']}
  - command: [npm, pnpm, yarn, cargo, gem, dotnet, nuget, pod, vsce, mix]
    args: '^(unpublish|delete-publisher|deprecate|yank|(nuget |trunk )?delete|trunk deprecate|hex\.retire|(npm )?(dist-tags?|tag|owner) (add|set|rm|remove)|owner .*(--remove|-r)|access (set|public|restricted|revoke))( |$)'
    label: withdraw or retag package
    advice: Builds that depend on it change or break. Publishing a new version is safer.
    examples: {match: ['cargo yank --version 1.0.1', 'npm dist-tag add a@2 latest'], no_match: ['npm dist-tag ls']}
  - command: [docker, buildah, docker-compose, oras, crane]
    args: '^((image|manifest|compose) )?push( |$)|^(buildx )?(build|bake) (.* )?--push( |$)'
    unless: '(^| )(localhost|127\.0\.0\.1):'
    label: push image
    advice: Whatever follows that tag will pull it. Check the registry and the tag.
    examples:
      match: ['docker push acme/api:latest', 'docker buildx build --push -t acme/api .']
      no_match: ['docker push localhost:5000/api', 'docker pull acme/api']
  - command: [skopeo, crane, regctl, oras]
    args: '^((tag|image|manifest) )?(delete|rm)( |$)'
    label: delete published image
    advice: Deployments that use it can no longer start.
    examples: {match: ['crane delete acme/api:1'], no_match: ['skopeo inspect docker://acme/api']}
