"""Work out the formulas of a workbook that was saved without their results.

A formula can ask for any amount of time or memory, so this file runs as a process of its own.
"""

import io
import subprocess
import sys
import zipfile
from contextlib import suppress

TIMEOUT_S = 30
MAX_MEMORY_BYTES = 2 * 1024**3


def calculated(workbook: bytes) -> bytes:
    """The workbook with every result saved. Raises ValueError with the cause if there is none."""
    command = [sys.executable, "-P", __file__]
    try:
        done = subprocess.run(command, input=workbook, capture_output=True, timeout=TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise ValueError(f"they ran for over {TIMEOUT_S} s") from None
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(last_line[:200] or "the calculation was stopped")
    return done.stdout


def _main() -> None:
    import resource

    import formualizer

    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    result = formualizer.recalculate_xlsx_bytes(sys.stdin.buffer.read())
    if unknown := result["summary"].get("unknown_functions"):
        sys.exit(f"the function {unknown[0]['name']} is not supported")
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(result["bytes"])) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if name.startswith("xl/worksheets/") and (b"TODAY()" in part or b"NOW()" in part):
                sys.exit("they depend on the day on which they are calculated")
            if name == "xl/workbook.xml":
                # While this flag stands, a result of 0 reads as a placeholder.
                part = part.replace(b'fullCalcOnLoad="1"', b"")
            new.writestr(name, part)
    sys.stdout.buffer.write(saved.getvalue())


if __name__ == "__main__":
    _main()
