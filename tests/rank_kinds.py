"""Runs one job with processes and with light ranks."""


def outcome(shell, kind, *words, **options):
    result = shell.run("--rank-kind", kind, *words, **options)
    used = result.report.pop("rank_kind")
    files = {path.name: path.read_bytes() for path in shell.folder.iterdir() if path.is_file()}
    return used, {"status": result.returncode, "output": result.stdout, "errors": result.stderr,
                  "report": result.report, **files}


def agreed(shell, *words, **options):
    (_, wanted), (used, got) = (outcome(shell, kind, *words, **options) for kind in ("process", "light"))
    assert used == "light", got["errors"]
    assert {key: got[key] for key in got if got[key] != wanted[key]} == \
        {key: wanted[key] for key in got if got[key] != wanted[key]}
    return got
