# Measures a GPU on each pull request, such as one that changes the driver or the image, and keeps
# one comment there up to date with the verdict. Make the baseline with 'memstrata baseline'.
name: GPU memory on pull requests

on: pull_request

defaults:
  run:
    shell: bash

concurrency:
  group: memstrata-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  compare:
    # A fork's token cannot comment. This line does not keep a fork's code off your runner: for
    # that, require approval of workflows from forks in the repository's settings.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux] # with a GPU, and memstrata, curl and jq on its PATH
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - name: Measure
        run: memstrata run -q --preset quick -o new.json
      - name: Compare with the baseline
        if: ${{ !cancelled() }}
        run: memstrata compare memstrata-baseline.json new.json --format markdown | tee verdict.md
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          api() {
            curl -sS --fail -H @<(echo "Authorization: Bearer $TOKEN") \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$1" "${@:2}"
          }
          [ -s verdict.md ] || echo "memstrata gave no verdict: see the job's log." >verdict.md

          # The lines on the two files name their hosts and GPUs, which a comment should not publish.
          marker='<!-- memstrata -->'
          { echo "$marker"; grep -vE '^- (Base|New):' verdict.md; } | jq -Rs '{body: .}' >comment.json

          earlier=$(api "$NUMBER/comments?per_page=100" | jq --arg marker "$marker" '
            map(select(.user.type == "Bot" and (.body | startswith($marker))).id) | last // empty')
          if [ -n "$earlier" ]; then
            api "comments/$earlier" -X PATCH -d @comment.json -o /dev/null
          else
            api "$NUMBER/comments" -d @comment.json -o /dev/null
          fi
