"""Output paths that are links lose nothing."""


def test_a_link_to_standard_output_appends_where_the_shell_does(memstrata, root, tmp_path):
    (tmp_path / "out").symlink_to("/proc/self/fd/1")
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as appended:
        done = memstrata("export", root / "reports/reference/h100.json", "--format", "markdown",
                         "-o", "out", capture_output=False, stdout=appended)
    assert done.returncode == 0 and (tmp_path / "out").is_symlink()
    assert log.read_text().startswith("earlier\n") and "DRAM" in log.read_text()


def test_a_link_that_leads_nowhere_is_refused_and_kept(memstrata, root, tmp_path):
    (tmp_path / "out").symlink_to("gone")
    done = memstrata("export", root / "reports/reference/h100.json", "--format", "csv", "-o", "out")
    assert done.returncode == 2 and "leads nowhere" in done.stderr
    assert (tmp_path / "out").is_symlink()
