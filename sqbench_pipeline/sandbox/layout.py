"""What the sandbox shows of this machine: system programs, and a Python with a few libraries.

Nothing is shown unless it is listed here. The interpreter and each library are mounted one by one
at fixed paths, so the environment that holds this package and its task sets is never mounted.
"""

import os
import site
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import sqbench_pipeline

VENV = "/opt/venv"
PYTHON = f"{VENV}/bin/python"
PATH = f"{VENV}/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
LIBRARIES = ("openpyxl", "et_xmlfile", "docx", "lxml", "typing_extensions", "xlsxwriter", "pypdf")
PYTEST = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")

_BASE = "/opt/python"
_SHARED = "/opt/libpython"
_ALONE = "include-system-site-packages = false\n"
_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
_SYSTEM = [Path(top, name) for top in ("/usr", "/usr/local", "/") for name in _FOLDERS]
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/mime.types")
_NETWORK_SETTINGS = (
    *("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/services", "/etc/protocols"),
    *("/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust/extracted"),
    "/etc/ca-certificates/extracted",
)


@dataclass(frozen=True, slots=True)
class Layout:
    """Arguments for bubblewrap, the text of read-only files by path, and the environment."""

    arguments: list[str]
    files: dict[str, str]
    environment: dict[str, str]


def layout(network: bool) -> Layout:
    private = (Path.cwd(), os.environ.get("HOME"), os.environ.get("SQBENCH_HOME"))
    return _layout(network, tuple(Path(path).resolve() for path in private if path))


@cache
def _layout(network: bool, private: tuple[Path, ...]) -> Layout:
    mounts = {str(path): path for path in _SYSTEM if path.is_dir() and not path.is_symlink()}
    links = {str(path): str(path.readlink()) for path in _SYSTEM if path.is_symlink()}
    executable = _add_interpreter(mounts)
    hidden = _hidden(mounts, private)
    version = f"python{sysconfig.get_python_version()}"
    links |= {f"{VENV}/bin/{name}": executable for name in ("python", "python3", version)}
    mounts |= _libraries(f"{VENV}/lib/{version}/site-packages")
    settings = _SETTINGS + _NETWORK_SETTINGS if network else _SETTINGS
    mounts |= {path: Path(path) for path in settings if Path(path).exists()}
    files = {f"{VENV}/pyvenv.cfg": f"home = {Path(executable).parent}\n{_ALONE}"}
    if find_spec("pytest"):
        files[f"{VENV}/bin/pytest"] = '#!/bin/sh\nexec python -m pytest "$@"\n'
    environment = {"PATH": PATH, "HOME": "/tmp", "LANG": "C.UTF-8", "TZ": "UTC"}
    environment |= {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"}
    environment |= {"LD_LIBRARY_PATH": _SHARED, "PYTEST_ADDOPTS": "-p no:cacheprovider"}
    if not network:
        files["/etc/hosts"] = "127.0.0.1 localhost sandbox\n::1 localhost\n"
    elif authorities := _certificate_authorities():
        environment["SSL_CERT_FILE"] = environment["CURL_CA_BUNDLE"] = "/etc/authorities.pem"
        mounts["/etc/authorities.pem"] = Path(authorities)

    # Left to itself, bubblewrap makes some parent folders that only their owner can enter.
    parents = {str(parent) for path in (*mounts, *links, *files) for parent in Path(path).parents}
    arguments = [word for path in sorted(parents - {"/"}) for word in ("--dir", path)]
    for inside, host in mounts.items():
        arguments += ["--ro-bind", str(host), inside]
    for inside, target in links.items():
        arguments += ["--symlink", target, inside]
    for inside in hidden:
        arguments += ["--tmpfs", inside, "--remount-ro", inside]
    return Layout(arguments, files, environment)


def _add_interpreter(mounts: dict[str, Path]) -> str:
    """Mount the interpreter unless the system folders hold it, and return its path inside."""
    executable = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    if executable.parent in mounts.values():
        return str(executable)
    mounts[f"{_BASE}/bin/python"] = executable
    for name in {"lib", sys.platlibdir}:
        folder = Path(sys.base_prefix, name).resolve()
        mounts[f"{_BASE}/{name}"] = folder
        # An interpreter built for its own prefix looks for this library there, and nowhere else.
        mounts |= {f"{_SHARED}/{file.name}": file for file in folder.glob("libpython3.*.so.*")}
    return f"{_BASE}/bin/python"


def _libraries(site_packages: str) -> dict[str, Path]:
    mounts = {}
    for name in LIBRARIES + PYTEST if find_spec("pytest") else LIBRARIES:
        if (spec := find_spec(name)) and spec.origin:
            path = (
                Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
            )
            mounts[f"{site_packages}/{path.name}"] = path
    return mounts


def _hidden(mounts: dict[str, Path], private: tuple[Path, ...]) -> list[str]:
    """Where the mounts would show the project, the home folder or any installed package."""
    package = Path(sqbench_pipeline.__file__).parent
    folders = {
        *private,
        package,
        package.parent,
        Path(sys.prefix),
        *map(Path, site.getsitepackages()),
    }
    for host in mounts.values():
        if host.name.startswith("lib"):
            folders.update(host.glob("python*/*-packages"))
    real = {folder.resolve() for folder in folders if folder.is_dir()}
    inside = {
        Path(place, folder.relative_to(host))
        for place, host in mounts.items()
        for folder in real
        if host in folder.parents
    }
    return sorted(str(path) for path in inside if inside.isdisjoint(path.parents))


def _certificate_authorities() -> str | None:
    import ssl

    bundles = (ssl.get_default_verify_paths().cafile, "/etc/ssl/certs/ca-certificates.crt")
    return next((path for path in bundles if path and Path(path).is_file()), None)
