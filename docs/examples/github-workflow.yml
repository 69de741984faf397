# Judges a GPU runner against a baseline that is kept in the repository, and posts the verdict in
# the job's summary. Start it by hand with "renew" to make the first baseline, or to accept a change.
name: GPU memory gate

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      renew:
        description: Record a new baseline
        type: boolean

defaults:
  run:
    shell: bash

env:
  BASELINE: memstrata-baseline.json

jobs:
  gate:
    if: ${{ !inputs.renew }}
    runs-on: [self-hosted, linux] # with a GPU, and memstrata on its PATH
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
      - run: memstrata run -q --preset quick -o new.json
      - name: Check health
        run: memstrata check new.json --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Compare with the baseline
        if: ${{ !cancelled() }}
        run: memstrata compare "$BASELINE" new.json --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: memstrata-result
          path: new.json

  renew:
    if: ${{ inputs.renew }}
    runs-on: [self-hosted, linux]
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Merge five healthy runs
        run: |
          for seed in 1 2 3 4 5; do
            memstrata run -q --preset quick --seed "$seed" -o "run-$seed.json"
            memstrata check "run-$seed.json"
          done
          memstrata baseline run-?.json -o "$BASELINE"
      - name: Commit the baseline
        run: |
          git add "$BASELINE"
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit -m "Renew the memstrata baseline"
          git push
