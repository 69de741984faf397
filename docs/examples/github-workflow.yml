# Judges each GPU of a runner against its own baseline, which is kept in the repository, and posts
# the verdict in the job's summary. Start it by hand with "renew" to make the first baselines, or to
# accept a change. With several runners, give each a label and a job of its own.
name: GPU memory gate

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      renew:
        description: Record new baselines
        type: boolean

defaults:
  run:
    shell: bash

env:
  BASELINES: memstrata-baselines/

jobs:
  gate:
    if: ${{ !inputs.renew }}
    runs-on: [self-hosted, linux] # with GPUs, and memstrata on its PATH
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
      - run: memstrata run -q --preset quick -d all -o new
      - name: Compare with the baselines
        if: ${{ !cancelled() }}
        run: memstrata compare "$BASELINES" new/*.json --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: memstrata-results
          path: new

  renew:
    if: ${{ inputs.renew }}
    runs-on: [self-hosted, linux]
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Merge five healthy runs of each GPU
        run: |
          for seed in 1 2 3 4 5; do
            memstrata run -q --preset quick --seed "$seed" -d all -o "runs/$seed"
          done
          rm -f "$BASELINES"*.json
          memstrata baseline runs/*/*.json -o "$BASELINES"
      - name: Commit the baselines
        run: |
          git add "$BASELINES"
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit -m "Renew the memstrata baselines"
          git push
