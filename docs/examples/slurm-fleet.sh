#!/usr/bin/env bash
# Measures every GPU of some Slurm nodes, then judges them together.
#   slurm-fleet.sh 'gpu[01-16]' RESULTS [sbatch options, such as --partition=gpu --gpus-per-node=8]
# RESULTS is a new folder that all nodes share, and memstrata is on their PATH.
# FLEET_OPTIONS holds options for memstrata fleet, such as --expect-gpus=8.
# Waits for the verdict, prints it, and exits as memstrata fleet does.
set -euo pipefail

mapfile -t nodes < <(scontrol show hostnames "${1:?which nodes?}")
mkdir "${2:?which folder?}"
cd "$2"
shift 2

# fleet refuses an empty file by name, so a node that never finishes cannot go unnoticed.
for node in "${nodes[@]}"; do
    mkdir "$node"
    touch "$node/unfinished.json"
done

# A GPU that fails leaves a result that says so, so any result counts as finished.
# shellcheck disable=SC2016 # the job expands the variable
array=$(sbatch --parsable --hold --array="0-$((${#nodes[@]} - 1))" --exclusive --time=10 "$@" \
    --wrap='memstrata run -q --preset quick -d all -o "$SLURMD_NODENAME"
            ls "$SLURMD_NODENAME"/memstrata-*.json && rm "$SLURMD_NODENAME/unfinished.json"')
array=${array%;*}

# The tasks of an array go to any free node, unless each is tied to its own.
for i in "${!nodes[@]}"; do
    scontrol update JobId="${array}_$i" ReqNodeList="${nodes[i]}"
done
scontrol release "$array"

code=0
sbatch --quiet --wait --dependency="afterany:$array" --time=10 --output=fleet.txt "$@" \
    --wrap="memstrata fleet */*.json -o plots ${FLEET_OPTIONS:-}" || code=$?
cat fleet.txt
exit "$code"
