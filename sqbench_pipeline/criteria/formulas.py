"""Work out the formulas of a workbook that was saved without their results."""

import io
import zipfile

from sqbench_pipeline.sandbox.workers import PARSERS, Stopped

TIMEOUT_S = 30


def calculated(workbook: bytes) -> bytes:
    """The workbook with every result saved. Raises ValueError with the cause if there is none."""
    try:
        return PARSERS.call(_calculated, workbook, timeout_s=TIMEOUT_S)
    except Stopped as stopped:
        raise ValueError(f"the calculation {stopped}") from None


def _calculated(workbook: bytes) -> bytes:
    import formualizer

    try:
        result = formualizer.recalculate_xlsx_bytes(workbook)
    except Exception as error:  # Its own error types do not all pickle.
        raise ValueError(str(error)[:200]) from None
    if unknown := result["summary"].get("unknown_functions"):
        raise ValueError(f"the function {unknown[0]['name']} is not supported")
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(result["bytes"])) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if name.startswith("xl/worksheets/") and (b"TODAY()" in part or b"NOW()" in part):
                raise ValueError("they depend on the day on which they are calculated")
            if name == "xl/workbook.xml":
                # While this flag stands, a result of 0 reads as a placeholder.
                part = part.replace(b'fullCalcOnLoad="1"', b"")
            new.writestr(name, part)
    return saved.getvalue()
