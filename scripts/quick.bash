# shellcheck shell=bash
# The steps of `scripts/test quick`. A check that passes leaves a stamp, dated when the check began.

quick=build-quick
stamps=$quick/passed

# Tests that take seconds each, and that only the full run includes.
slowest_tests=(
    test_markdown_fits_in_a_comment
    test_extending_it_each_night_does_not_follow_a_decline
    test_the_targets_hold_on_whole_runs
    test_every_verdict_on_real_runs_is_right
    test_runs_beside_host_load_have_rows_of_their_own
    test_calls_into_one_folder_at_once_all_list_their_files
    test_a_spoiled_kernel_is_caught
)

# Prints the files that a costly test is about. It fails for any other test, which always runs.
subjects_of() {
    case $1 in
    machine_code_*) find kernels tests/machine_code ;;
    install_*) find scripts/cmake tests/install bench/cli/manual CMakeLists.txt ./*/CMakeLists.txt ;;
    cli_test_opencl*) find kernels harness bench tests/cli/{conftest,test_opencl*}.py ! -path 'bench/cli*' ;;
    cli_test_run_faults | cli_test_run_output) # the test double has probes of its own
        find harness reports plots bench/cli tests/double tests/cli/{conftest,double,"${1#cli_}"}.py
        ;;
    cli_test_baseline | cli_test_compare* | cli_test_export* | cli_test_fleet* | cli_test_gate* | \
        cli_test_health | cli_test_plot* | cli_test_report* | cli_test_trend)
        find reports plots bench/cli docs/examples scripts tests/fixtures "tests/cli/${1#cli_}.py"
        find tests/cli -type f ! -name 'test_*'
        ;;
    *) return 1 ;;
    esac
}

# changed_since STAMP filters names of files. Unlike the time of the last write, a rename counts.
changed_since() {
    local files
    mapfile -t files
    find "${files[@]}" -maxdepth 0 -cnewer "$1"
}

build_quickly() {
    mkdir -p $stamps
    touch $quick/began
    CUDAARCHS=${CUDAARCHS:-90-real} configure $quick
    cmake --build $quick -- --quiet
}

# For each file that is a line of $1, prints the first source that is that file or includes it.
sources_that_show() {
    ninja -C $quick -t deps | awk -v root="$PWD/" '
        !from_ninja { wanted[root $0]; next }
        /^[^ ]/ { source = ""; next }
        { sub(/^ +/, "") }
        source == "" { source = $0 }
        $0 in wanted { delete wanted[$0]; print source }' <(echo "$1") from_ninja=1 - | sort -u
}

step_quick_tidy() {
    build_quickly
    local changed
    if [[ -e $stamps/tidy ]]; then
        changed=$(sources 'c|h|cu|cuh' | changed_since $stamps/tidy)
    else
        changed=$(git diff --name-only HEAD && git ls-files --others --exclude-standard)
    fi
    changed=$(sources_that_show "$changed")
    echo "sources to check: $(grep -c . <<<"$changed")"
    sed -n '/\.c$/p' <<<"$changed" | tidy_c $quick
    sed -n '/\.cu$/p' <<<"$changed" | tidy_cuda
    mv $quick/began $stamps/tidy
}

step_quick_tests() {
    build_quickly
    local test subjects due=() left_out=() status=0 failures=$quick/Testing/Temporary/LastTestsFailed.log
    for test in $(ctest --test-dir $quick -LE 'gpu|standin' --show-only=json-v1 | jq -r '.tests[].name'); do
        if [[ -e $stamps/$test ]] && subjects=$(subjects_of "$test") &&
            [[ -z $(changed_since "$stamps/$test" <<<"$subjects") ]]; then
            left_out+=("$test")
        else
            due+=("$test")
            rm -f "$stamps/$test"
        fi
    done
    rm -f $failures
    PYTEST_ADDOPTS="-k 'not ($(join_with ' or ' "${slowest_tests[@]}"))'" \
        run_tests $quick -R "^($(join_with '|' "${due[@]}"))$" || status=$?
    for test in "${due[@]}"; do
        if ((status == 0)) || { [[ -e $failures ]] && ! grep -q ":$test$" $failures; }; then
            touch -r $quick/began "$stamps/$test"
        fi
    done
    echo "Left out, since they have passed and their subjects have not changed: ${left_out[*]:-none}"
    echo "Left to the full run: the tests on a GPU and on the stand-in driver, ${slowest_tests[*]}"
    return $status
}
