"""Starting points for sqbench.yaml. They hold no prices, which go stale, and no temperature."""

from typing import Any


def _hosted(base_url: str, model: str, api_key_env: str, **more: Any) -> dict[str, Any]:
    return {"base_url": base_url, "model": model, "api_key_env": api_key_env, **more}


def _local(port: int, model: str, concurrency: int) -> dict[str, Any]:
    # A local server queues what it cannot start, and that wait would count as the model's time.
    return {"base_url": f"http://127.0.0.1:{port}/v1", "model": model, "concurrency": concurrency}


# Streams are on where thinking needs them, or a long silent request would be cut off.
PRESETS: dict[str, dict[str, Any]] = {
    "deepseek": _hosted("https://api.deepseek.com/v1", "deepseek-chat", "DEEPSEEK_API_KEY"),
    "qwen": _hosted(
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "qwen-plus",
        "DASHSCOPE_API_KEY",
        stream=True,
    ),
    "glm": _hosted("https://open.bigmodel.cn/api/paas/v4", "glm-5.3", "ZHIPU_API_KEY", stream=True),
    "kimi": _hosted("https://api.moonshot.cn/v1", "kimi-k2.6", "MOONSHOT_API_KEY", stream=True),
    "openrouter": _hosted("https://openrouter.ai/api/v1", "openai/gpt-5", "OPENROUTER_API_KEY"),
    "vllm": _local(8000, "Qwen/Qwen3-8B", 16),
    "ollama": _local(11434, "qwen3", 1),
    "llama.cpp": _local(8080, "local", 2),
    "openai": _hosted(
        "https://api.openai.com/v1", "gpt-5", "OPENAI_API_KEY", protocol="openai-responses"
    ),
    "anthropic": _hosted(
        "https://api.anthropic.com/v1",
        "claude-sonnet-4-6",
        "ANTHROPIC_API_KEY",
        protocol="anthropic",
        stream=True,
        params={"max_tokens": 16384},
    ),
    "gemini": _hosted(
        "https://generativelanguage.googleapis.com/v1beta",
        "gemini-2.5-pro",
        "GEMINI_API_KEY",
        protocol="gemini",
    ),
}
