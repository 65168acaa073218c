"""How each harness is given a workload, and how its passes are read back."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
from dataclasses import dataclass
from pathlib import Path

from workloads import NOTE, Workload

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class SQBench:
    """Default settings, through to the verdict, in a folder with no store and no Dagster home."""

    executable: str
    folder: Path

    def environment(self) -> dict[str, str]:
        return {}

    def prepare(self, workload: Workload, base_url: str, *other_urls: str) -> list[str]:
        price = {"currency": "USD", "input": 1, "output": 4}
        urls = {"stub": base_url} | {f"stub-{n}": url for n, url in enumerate(other_urls, 2)}
        models = {n: {"base_url": url, "model": "stub", "price": price} for n, url in urls.items()}
        (self.folder / "sqbench.yaml").write_text(json.dumps({"models": models}))
        agent = {"files": {"note.txt": NOTE}, "tools": ["read_file"]} if workload.steps else {}
        with (self.folder / "tasks.jsonl").open("w") as out:
            for prompt, answer in workload.samples():
                print(json.dumps({"prompt": prompt, "expected": answer, **agent}), file=out)
        concurrency = f"--concurrency={workload.concurrency}"
        return [
            self.executable,
            "run",
            "tasks.jsonl",
            *(f"--model={n}" for n in models),
            concurrency,
        ]

    def regrade(self) -> list[str]:
        return [self.executable, "score"]

    def passed(self, env: dict[str, str]) -> int:
        command = [self.executable, "leaderboard", "--format=json"]
        return json.loads(subprocess.check_output(command, cwd=self.folder, env=env))[0]["passed"]


@dataclass(frozen=True)
class Inspect:
    executable: str
    folder: Path

    def environment(self) -> dict[str, str]:
        return {"STUB_API_KEY": "unused", "HF_HUB_OFFLINE": "1"}

    def prepare(self, workload: Workload, base_url: str) -> list[str]:
        shutil.copy(HERE / "inspect_task.py", self.folder)
        files = {"files": {"note.txt": NOTE}} if workload.steps else {}
        with (self.folder / "tasks.jsonl").open("w") as out:
            for prompt, answer in workload.samples():
                print(json.dumps({"input": prompt, "target": answer, **files}), file=out)
        return [
            self.executable,
            "eval",
            "inspect_task.py",
            f"-Tagent={bool(workload.steps)}",
            "--model=openai-api/stub/stub",
            f"--model-base-url={base_url}",
            f"--max-connections={workload.concurrency}",
            f"--max-sandboxes={workload.concurrency}",
            "--log-dir=results",
            "--display=none",
            "--ctl-server=false",
            "--no-log-realtime",
            "--no-score-display",
        ]

    def regrade(self) -> list[str]:
        options = ["--action=overwrite", "--overwrite", "--display=none"]
        return [self.executable, "score", self._log(), *options]

    def _log(self) -> str:
        return str(max((self.folder / "results").glob("*.eval")))

    def passed(self, env: dict[str, str]) -> int:
        dump = [self.executable, "log", "dump", "--header-only", self._log()]
        results = json.loads(subprocess.check_output(dump, env=env)).get("results")
        if not results or not results["scores"]:
            return 0
        score = results["scores"][0]
        return round(score["metrics"]["accuracy"]["value"] * score["scored_samples"])


@dataclass(frozen=True)
class Promptfoo:
    executable: str
    folder: Path

    def environment(self) -> dict[str, str]:
        off = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION", "DEBUG_LOG")
        return {
            **{f"PROMPTFOO_DISABLE_{name}": "1" for name in off},
            "PROMPTFOO_CONFIG_DIR": str(self.folder / "results"),
            "OPENAI_API_KEY": "unused",
            "LOG_LEVEL": "error",
        }

    def prepare(self, workload: Workload, base_url: str) -> list[str]:
        provider, note = "openai:chat:stub", {}
        if workload.steps:
            shutil.copy(HERE / "promptfoo_agent.mjs", self.folder)
            provider, note = "file://promptfoo_agent.mjs", {"note": NOTE}
        config = {
            "prompts": ["{{question}}"],
            "providers": [{"id": provider, "config": {"apiBaseUrl": base_url}}],
            "tests": [
                {
                    "vars": {"question": prompt, **note},
                    "assert": [{"type": "equals", "value": answer}],
                }
                for prompt, answer in workload.samples()
            ],
        }
        (self.folder / "config.json").write_text(json.dumps(config))
        return [
            self.executable,
            "eval",
            "--config=config.json",
            f"--max-concurrency={workload.concurrency}",
            "--no-cache",
            "--no-table",
            "--no-progress-bar",
            "--no-share",
        ]

    def passed(self, env: dict[str, str]) -> int:
        with contextlib.closing(sqlite3.connect(self.folder / "results" / "promptfoo.db")) as db:
            return int(db.execute("SELECT count(*) FROM eval_results WHERE success").fetchone()[0])


@dataclass(frozen=True)
class LmEval:
    executable: str
    folder: Path

    def environment(self) -> dict[str, str]:
        on = ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE", "HF_HUB_DISABLE_TELEMETRY", "TQDM_DISABLE")
        quiet = {"HF_UPDATE_DOWNLOAD_COUNTS": "0", "LMEVAL_LOG_LEVEL": "ERROR"}
        return dict.fromkeys(on, "1") | quiet | {"OPENAI_API_KEY": "unused"}

    def prepare(self, workload: Workload, base_url: str) -> list[str]:
        if workload.steps:
            raise NotImplementedError("lm-eval has no tool loop")
        with (self.folder / "tasks.jsonl").open("w") as out:
            for prompt, answer in workload.samples():
                print(json.dumps({"input": prompt, "target": answer}), file=out)
        task = {
            "task": "workload",
            "dataset_path": "json",
            "dataset_kwargs": {"data_files": {"test": "tasks.jsonl"}},
            "test_split": "test",
            "output_type": "generate_until",
            "doc_to_text": "input",
            "doc_to_target": "target",
            "generation_kwargs": {"until": ["\n"]},
            "metric_list": [
                {"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}
            ],
        }
        (self.folder / "task.yaml").write_text(json.dumps(task))
        return [
            self.executable,
            "--model=local-chat-completions",
            f"--model_args=model=stub,base_url={base_url}/chat/completions,"
            f"num_concurrent={workload.concurrency},tokenized_requests=False",
            f"--tasks={self.folder / 'task.yaml'}",
            "--apply_chat_template",
            "--log_samples",
            "--output_path=results",
        ]

    def passed(self, env: dict[str, str]) -> int:
        samples = max((self.folder / "results").rglob("samples_*.jsonl"))
        with samples.open() as lines:
            return sum(json.loads(line)["exact_match"] == 1 for line in lines)


HARNESSES = {"sqbench": SQBench, "inspect": Inspect, "promptfoo": Promptfoo, "lm-eval": LmEval}
