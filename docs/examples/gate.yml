# Copy this to .github/workflows/gate.yml.
name: gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The gate runs the pull request's code, which should find no token.
          persist-credentials: false

      # Set up your project's toolchains here. Node also builds werk.
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Install werk
        env:
          # A repository variable: werk's git URL and commit, as git+https://HOST/werk.git#COMMIT
          WERK_SOURCE: ${{ vars.WERK_SOURCE }}
        run: npm install --global "${WERK_SOURCE:?Set the repository variable WERK_SOURCE}"

      # --clean installs the dependencies from the lockfile. "unmeasured" exits 3, so it fails the job too.
      - name: Verify
        run: werk gate verify --clean

      - name: Add the evidence to the summary
        run: werk gate report >> "$GITHUB_STEP_SUMMARY"
