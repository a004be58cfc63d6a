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
    strategy:
      matrix:
        connector: [source-ashby, source-sage-intacct, source-smoke-test]
    env:
      CONNECTOR: ${{ matrix.connector }}
    steps:
      - uses: actions/checkout@v4
      - run: docker build --build-arg CONNECTOR --tag "$CONNECTOR" .
      - name: The image answers spec
        run: echo '{"spec":{}}' | docker run --rm --interactive "$CONNECTOR" | jq --exit-status '.spec.protocol == 3032023'
