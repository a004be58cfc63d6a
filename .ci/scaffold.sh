#!/usr/bin/env bash
# Scaffolds a connector of each cursor kind, inside a copy of the checkout and outside it, and runs its tests.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/common.sh
copy_checkout

KINDS=(time sync-token snapshot)
# Under CI, a snapshot that is missing fails its test, and is not written.
export CI=true TURBO_TELEMETRY_DISABLED=1

step "Build"
cd "$scratch/weir"
npm run build
mkdir "$scratch/bin"
ln -s "$scratch/weir/bin/weir.js" "$scratch/bin/weir"
PATH=$scratch/bin:$PATH

step "Inside the monorepo"
for kind in "${KINDS[@]}"; do weir new "source-new-$kind" --cursor "$kind"; done
# This refuses a lockfile that lacks the new packages.
npm run build
for kind in "${KINDS[@]}"; do answers_spec node "dist/source-new-$kind.js"; done
# The parts of `npm test` that bear on the new packages.
npx biome check connectors/source-new-*
npx knip --workspace 'connectors/source-new-*'
npx turbo run typecheck test --only --concurrency=2 --filter '@weir/source-new-*'
(cd tests && npx vitest run house --testNamePattern source-new-)

for kind in "${KINDS[@]}"; do
  step "Outside it, with --cursor $kind"
  cd "$scratch"
  weir new "source-own-$kind" --cursor "$kind"
  cd "source-own-$kind"
  npm install
  npm test
  npm run build
  captures_its_sandbox "$PWD/dist/source-own-$kind.js" tickets
done

step "Scaffolds passed"
