name: Images

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - name: Build and check the image of every connector
        # Naming the shell turns pipefail on.
        shell: bash
        run: |
          for folder in connectors/*/; do
            name=$(basename "$folder")
            docker build --build-arg CONNECTOR="$name" --tag "$name" .
            docker image inspect "$name" | jq --exit-status \
              '.[0].Config.Labels | .FLOW_RUNTIME_PROTOCOL == "capture" and .FLOW_RUNTIME_CODEC == "json"'
            docker run --rm --entrypoint id "$name" -u | jq --exit-status '. > 0'
            echo '{"spec":{}}' | docker run --rm --interactive "$name" | jq --exit-status '.spec.protocol == 3032023'
          done
